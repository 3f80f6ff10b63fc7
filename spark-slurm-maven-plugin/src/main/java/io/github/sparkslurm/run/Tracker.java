package io.github.sparkslurm.run;

import io.github.sparkslurm.files.Json;
import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.finding.Refusal;
import io.github.sparkslurm.host.Lazy;
import io.github.sparkslurm.slurm.AccountedJob;
import io.github.sparkslurm.slurm.JobId;
import io.github.sparkslurm.slurm.JobState;
import io.github.sparkslurm.slurm.QueuedJob;
import io.github.sparkslurm.slurm.Sacct;
import io.github.sparkslurm.slurm.Slurm;
import io.github.sparkslurm.slurm.Squeue;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Learns the state of any number of runs with one squeue and one sacct, and remembers endings in run.json. */
public final class Tracker {
    /** Ids get reused, so a job must not be older than its run by more than two clocks can differ. */
    private static final long CLOCK_SLACK_SECONDS = 3600;

    private static final long SAME_SUBMIT_SECONDS = 60;

    /** After this long accounting will not catch up any more. */
    private static final long ACCOUNTING_LAG_SECONDS = 3600;

    /** After this long a submit on another login node is no longer under way. */
    private static final long LONGEST_SUBMIT_SECONDS = 600;

    private final Slurm slurm;
    private final Function<RunStatus, List<Finding>> explainer;

    /** The explainer says why a run that has ended badly did so. */
    public Tracker(Slurm slurm, Function<RunStatus, List<Finding>> explainer) {
        this.slurm = slurm;
        this.explainer = explainer;
    }

    public RunStatus observe(RunFolder run) {
        return observe(List.of(run)).get(0);
    }

    /** In the order given. */
    public List<RunStatus> observe(List<RunFolder> runs) {
        Map<RunFolder, RunStatus> known = new HashMap<>();
        Map<String, Map<RunFolder, RunRecord>> toAskByCluster = new TreeMap<>();
        Supplier<Optional<Map<String, Squeue.Submitted>>> queue = Lazy.of(new Squeue(slurm)::byScript);
        slurm.host()
                .fetch(() -> runs.stream()
                        .filter(Tracker::isOpen)
                        .flatMap(run -> Stream.of(run.launcherFile(), run.log()))
                        .toList());
        for (RunFolder run : runs) {
            try {
                RunRecord record = withLostJob(run, run.read(), queue);
                Observation outcome = record.outcome();
                if (outcome != null && outcome.settled()) {
                    known.put(run, new RunStatus(run, Optional.of(record), outcome));
                } else if (record.submission().phase() == Submission.Phase.QUEUED) {
                    toAskByCluster
                            .computeIfAbsent(record.submission().cluster(), cluster -> new HashMap<>())
                            .put(run, record);
                } else {
                    known.put(run, conclude(run, record, outsideQueue(run, record, queue)));
                }
            } catch (Refusal damaged) {
                if (damaged.findings().stream().anyMatch(Finding::stops)) {
                    throw damaged;
                }
                known.put(
                        run,
                        new RunStatus(
                                run,
                                Optional.empty(),
                                Observation.of(JobState.UNKNOWN).with(damaged.findings())));
            }
        }
        toAskByCluster.forEach((cluster, records) -> ask(cluster, records, known));
        return runs.stream().map(run -> Objects.requireNonNull(known.get(run))).toList();
    }

    private static boolean isOpen(RunFolder run) {
        return Json.readCache(run.recordFile(), RunRecord.class)
                .filter(record -> record.submission().phase() != Submission.Phase.FOREGROUND
                        && Optional.ofNullable(record.outcome())
                                .filter(Observation::settled)
                                .isEmpty())
                .isPresent();
    }

    private void ask(String cluster, Map<RunFolder, RunRecord> records, Map<RunFolder, RunStatus> known) {
        Set<String> numbers = records.values().stream()
                .map(record -> record.submission().jobId())
                .collect(Collectors.toCollection(TreeSet::new));
        Optional<Map<String, QueuedJob>> queue = new Squeue(slurm).jobs(cluster, numbers);
        // A job may have ended between the first look at its files and the queue's answer.
        slurm.host()
                .fetch(() -> records.keySet().stream()
                        .flatMap(run -> Stream.of(run.launcherFile(), run.log()))
                        .toList());
        Supplier<Sacct.Answer> accounting = Lazy.of(() -> new Sacct(slurm).jobs(cluster, numbers));
        records.forEach((run, record) -> {
            String number = record.submission().jobId();
            LauncherRecord launcher = run.launcher();
            Optional<QueuedJob> queued =
                    queue.map(jobs -> jobs.get(number)).filter(job -> isOurs(record, job.name(), job.submitted()));
            boolean live = queued.filter(job -> job.state().live()).isPresent();
            Optional<AccountedJob> accounted = live
                    ? Optional.empty()
                    : Optional.ofNullable(accounting.get().jobs().get(number))
                            .filter(job -> isOurs(record, job.name(), job.submitted()));
            long lastSign = Math.max(record.created(), launcher.number("ended") / 1000);
            boolean nothingMore = !live
                    && queue.isPresent()
                    && (accounting.get().availability() == Sacct.Availability.ABSENT
                            || (accounting.get().availability() == Sacct.Availability.ANSWERED
                                    && queued.isEmpty()
                                    && age(lastSign) > ACCOUNTING_LAG_SECONDS));
            known.put(
                    run,
                    conclude(
                            run,
                            record,
                            witnesses(run, record, launcher, queue.isPresent(), queued, accounted)
                                    .verdict(nothingMore)));
        });
    }

    private static boolean isOurs(RunRecord record, String name, long submitted) {
        return name.equals(record.submission().jobName())
                && (submitted == 0 || submitted >= record.created() - CLOCK_SLACK_SECONDS);
    }

    private Observation outsideQueue(
            RunFolder run, RunRecord record, Supplier<Optional<Map<String, Squeue.Submitted>>> queue) {
        Submission submission = record.submission();
        boolean ownerAlive = submission.owner().process().isPresent();
        if (submission.phase() == Submission.Phase.FOREGROUND) {
            // After its exit is recorded, the launcher may still be saving the class archive.
            boolean elsewhere = !submission.owner().here()
                    && !run.launcher().has("signal")
                    && !submission.cancelled()
                    && isRunning(submission);
            if ((ownerAlive || elsewhere) && !run.launcher().has("exit")) {
                return new Observation(
                        JobState.RUNNING.word(),
                        null,
                        age(record.created()),
                        0,
                        record.created(),
                        run.launcher().text("nodes"),
                        null,
                        List.of(),
                        false);
            }
            return witnesses(run, record, run.launcher(), true, Optional.empty(), Optional.empty())
                    .verdict(true);
        }
        if (ownerAlive || (!submission.owner().here() && age(record.created()) < LONGEST_SUBMIT_SECONDS)) {
            return Observation.of(
                    JobState.PENDING,
                    Finding.note("pending")
                            .saying("being submitted")
                            .seen(
                                    "process %d on %s",
                                    submission.owner().pid(), submission.owner().machine())
                            .fix("Wait."));
        }
        if (submission.phase() == Submission.Phase.SUBMITTING && queue.get().isEmpty()) {
            return witnesses(run, record, run.launcher(), false, Optional.empty(), Optional.empty())
                    .verdict(false);
        }
        return Observation.of(
                JobState.UNKNOWN,
                Finding.warning("submit-unconfirmed")
                        .saying("its submit was cut short, and Slurm has no such job")
                        .seen("no job id in %s", run.recordFile())
                        .fix("Submit again; mvn slurm:prune removes this folder."));
    }

    private boolean isRunning(Submission submission) {
        return !submission.jobId().isEmpty()
                && new Squeue(slurm)
                        .jobs("", List.of(submission.jobId()))
                        .map(jobs -> jobs.get(submission.jobId()))
                        .filter(job -> job.state().live())
                        .isPresent();
    }

    private static Witnesses witnesses(
            RunFolder run,
            RunRecord record,
            LauncherRecord launcher,
            boolean answered,
            Optional<QueuedJob> queued,
            Optional<AccountedJob> accounted) {
        return new Witnesses(
                answered,
                queued,
                accounted,
                Optional.ofNullable(record.outcome()),
                record.submission().cancelled(),
                launcher,
                Files.exists(run.log()),
                Lazy.of(() -> LogEnding.read(run.log())));
    }

    private RunStatus conclude(RunFolder run, RunRecord record, Observation seen) {
        RunStatus status = new RunStatus(run, Optional.of(record), seen);
        if (!status.state().ended()) {
            return status;
        }
        Observation earlier = record.outcome();
        Observation explained = status.state().equals(JobState.COMPLETED)
                ? seen
                : seen.with(
                        earlier != null && earlier.state().equals(seen.state())
                                ? earlier.findings()
                                : explainer.apply(status));
        // Slurm may still requeue these under the same id.
        boolean mayReturn = List.of(JobState.PREEMPTED, JobState.NODE_FAIL).contains(status.state())
                && age(seen.started() + seen.seconds()) < ACCOUNTING_LAG_SECONDS;
        if (!mayReturn && !explained.equals(earlier)) {
            remember(run, record.with(explained));
        }
        return new RunStatus(run, Optional.of(record), explained);
    }

    private RunRecord withLostJob(
            RunFolder run, RunRecord record, Supplier<Optional<Map<String, Squeue.Submitted>>> queue) {
        if (record.submission().phase() != Submission.Phase.SUBMITTING) {
            return record;
        }
        Optional<RunRecord> found = lostJob(run, record, queue)
                .map(job -> record.with(record.submission().queued(job)));
        found.ifPresent(known -> remember(run, known));
        return found.orElse(record);
    }

    /** A job whose id never reached us is known by what its launcher recorded, or by its script's path. */
    Optional<JobId> lostJob(RunFolder run, RunRecord record, Supplier<Optional<Map<String, Squeue.Submitted>>> queue) {
        return Optional.of(run.launcher().text("job"))
                .filter(number -> number.matches("\\d+"))
                .map(number -> new JobId(number, record.submission().cluster()))
                .or(() -> queue.get()
                        .map(jobs -> jobs.get(slurm.host().locate(run.script())))
                        // An earlier job had this path if the runs directory was emptied since.
                        .filter(found -> found.time() >= record.created() - SAME_SUBMIT_SECONDS)
                        .map(Squeue.Submitted::job));
    }

    private static void remember(RunFolder run, RunRecord record) {
        try {
            run.write(record);
        } catch (IOException unwritable) {
            // On a full or read-only disk the answer is still right; it is only worked out again next time.
        }
    }

    private static long age(long epochSeconds) {
        return Instant.now().getEpochSecond() - epochSeconds;
    }
}
