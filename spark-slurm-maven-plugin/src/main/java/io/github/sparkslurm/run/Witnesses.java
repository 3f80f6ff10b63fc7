package io.github.sparkslurm.run;

import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.finding.Severity;
import io.github.sparkslurm.slurm.AccountedJob;
import io.github.sparkslurm.slurm.JobState;
import io.github.sparkslurm.slurm.PendingReason;
import io.github.sparkslurm.slurm.QueuedJob;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What Slurm, the launcher and the log say of one run, and the state that follows. No single one of them proves success.
 *
 * @param controllerAnswered false if squeue failed, which says nothing about the job
 * @param remembered what an earlier look found, before Slurm forgot
 * @param log read only when the verdict needs it; empty if it shows no bad ending
 */
record Witnesses(
        boolean controllerAnswered,
        Optional<QueuedJob> queued,
        Optional<AccountedJob> accounted,
        Optional<Observation> remembered,
        boolean cancelledByUs,
        LauncherRecord launcher,
        boolean logExists,
        Supplier<Optional<JobState>> log) {

    Observation verdict(boolean nothingMoreToHear) {
        Optional<JobState> slurmSays = slurmSays();
        if (slurmSays.filter(JobState::live).isPresent()) {
            return live(slurmSays.get());
        }
        JobState state = slurmSays.map(this::confirmed).orElseGet(this::withoutSlurm);
        if (!state.ended()) {
            return Observation.of(JobState.UNKNOWN, unknown());
        }
        Optional<AccountedJob> ended = accounted.filter(job -> job.state().ended());
        return new Observation(
                state.word(),
                exitCode(state, ended).orElse(null),
                ended.map(job -> job.usage().elapsedSeconds())
                        .or(() -> queued.map(QueuedJob::elapsedSeconds))
                        .orElse(launcher.seconds()),
                ended.map(AccountedJob::submitted)
                        .or(() -> queued.map(QueuedJob::submitted))
                        .orElse(0L),
                ended.map(AccountedJob::start).orElse(launcher.number("started") / 1000),
                ended.map(AccountedJob::nodes).orElse(launcher.text("nodes")),
                ended.map(AccountedJob::usage)
                        .filter(usage -> usage.elapsedSeconds() > 0)
                        .orElse(null),
                stepFindings(state),
                ended.isPresent() || nothingMoreToHear);
    }

    /** The controller counts while it knows the job. Accounting can be stale: it alone does not keep a job alive. */
    private Optional<JobState> slurmSays() {
        return queued.map(QueuedJob::state)
                .or(() -> accounted
                        .map(AccountedJob::state)
                        .filter(state -> state.ended()
                                || (!controllerAnswered && launcher.exitCode().isEmpty())))
                .or(() -> remembered.map(Observation::jobState));
    }

    private Observation live(JobState state) {
        boolean pending = state.equals(JobState.PENDING);
        List<Finding> why = pending
                ? queued.map(PendingReason::explain).stream().toList()
                : launcher.has("exit")
                        ? List.of(Finding.note("finishing")
                                .saying("the program has ended; the job is tidying up")
                                .seen("exit code %s", launcher.text("exit"))
                                .fix("mvn slurm:collect"))
                        : List.of();
        return new Observation(
                state.word(),
                null,
                pending ? 0 : queued.map(QueuedJob::elapsedSeconds).orElse(0L),
                queued.map(QueuedJob::submitted).orElse(0L),
                pending ? 0 : queued.map(QueuedJob::start).orElse(0L),
                queued.map(QueuedJob::nodes).orElse(""),
                null,
                why,
                false);
    }

    /** Slurm's COMPLETED only means that the script's last command succeeded. */
    private JobState confirmed(JobState state) {
        if (!state.equals(JobState.COMPLETED)) {
            return state;
        }
        if (launcher.exitCode().orElse(0) != 0) {
            return JobState.FAILED;
        }
        if (launcher.has("driverEnded") && launcher.has("exit")) {
            return state;
        }
        boolean cutShort = launcher.has("driverStarted") && !launcher.has("driverEnded");
        if (log.get().isPresent() || !failedSteps().isEmpty()) {
            return JobState.FAILED;
        }
        return logExists && !cutShort ? state : JobState.UNKNOWN;
    }

    private JobState withoutSlurm() {
        if (launcher.exitCode().equals(Optional.of(0)) && logExists) {
            return confirmed(JobState.COMPLETED);
        }
        Optional<JobState> killed = log.get().filter(state -> !state.equals(JobState.FAILED));
        if (killed.isPresent() && (controllerAnswered || launcher.has("exit"))) {
            return killed.get();
        }
        if (launcher.has("signal") || (cancelledByUs && controllerAnswered)) {
            return JobState.CANCELLED;
        }
        return launcher.exitCode().orElse(0) != 0 ? JobState.FAILED : JobState.UNKNOWN;
    }

    /** Slurm says 0 for a job that it killed, and the launcher's code is the exact one: old sacct shows 137 as 9. */
    private Optional<Integer> exitCode(JobState state, Optional<AccountedJob> ended) {
        return launcher.exitCode()
                .or(() -> ended.map(AccountedJob::exitCode))
                .filter(code -> code != 0 || state.equals(JobState.COMPLETED));
    }

    private Map<String, JobState> failedSteps() {
        return accounted.map(AccountedJob::failedSteps).orElse(Map.of());
    }

    private List<Finding> stepFindings(JobState state) {
        return failedSteps().entrySet().stream()
                .filter(step -> step.getValue().equals(JobState.OUT_OF_MEMORY))
                .map(step -> Finding.of(
                                "killed-for-memory",
                                state.equals(JobState.COMPLETED) ? Severity.WARNING : Severity.ERROR)
                        .saying("Slurm killed a process of the job for exceeding its memory")
                        .seen("step %s is OUT_OF_MEMORY", step.getKey())
                        .fix("Raise slurm.memory, or lower the heaps."))
                .toList();
    }

    private Finding unknown() {
        if (!controllerAnswered) {
            return Finding.warning("slurm-unreachable")
                    .saying("Slurm did not answer, and the job has recorded no end")
                    .seen("squeue failed")
                    .fix("Try again in a minute, on the cluster's login node.");
        }
        return Finding.warning("state-unknown")
                .saying(
                        "%s",
                        launcher.has("started")
                                ? "it started, but nothing confirms how it ended"
                                : "nothing shows that it ever started")
                .seen("no word from Slurm that the launcher or the log confirms")
                .fix("Read mvn slurm:logs, and do not rely on its results.");
    }
}
