package io.github.sparkslurm.run;

import io.github.sparkslurm.files.Json;
import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.finding.Refusal;
import io.github.sparkslurm.finding.Severity;
import io.github.sparkslurm.host.Background;
import io.github.sparkslurm.script.Directive;
import io.github.sparkslurm.script.Directives;
import io.github.sparkslurm.script.Script;
import io.github.sparkslurm.slurm.JobId;
import io.github.sparkslurm.slurm.JobState;
import io.github.sparkslurm.slurm.Sbatch;
import io.github.sparkslurm.slurm.Slurm;
import io.github.sparkslurm.slurm.Squeue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Freezes a job and queues it, exactly once. */
public final class Submitter {
    private static final List<Duration> LOOKS_FOR_LOST_JOB =
            Stream.of(0, 1, 2, 4, 8).map(Duration::ofSeconds).toList();

    private final Slurm slurm;
    private final Runs runs;
    private final Tracker tracker;

    public Submitter(Slurm slurm, Runs runs, Tracker tracker) {
        this.slurm = slurm;
        this.runs = runs;
        this.tracker = tracker;
    }

    /** The same job among the runs before this number, if it has not ended. */
    public Optional<Finding> twin(Plan plan, int before) throws IOException {
        String fingerprint = plan.fingerprint(slurm.host());
        List<RunFolder> same = runs.all().stream()
                .filter(run -> run.number() < before
                        && Json.readCache(run.recordFile(), RunRecord.class)
                                .filter(record -> record.fingerprint().equals(fingerprint)
                                        && record.submission().phase() != Submission.Phase.FOREGROUND)
                                .isPresent())
                .toList();
        return tracker.observe(same).stream()
                .filter(run -> (run.state().live() && !run.folder().launcher().has("exit")) || run.unanswered())
                .findFirst()
                .map(
                        run -> Finding.error("already-queued")
                                .saying(
                                        run.unanswered()
                                                ? "The same job may still be queued as run %d; Slurm did not answer."
                                                : "The same code with the same settings is already queued as run %d.",
                                        run.folder().number())
                                .seen("%s%s", run.jobId().isEmpty() ? "" : "job " + run.jobId() + ", ", run.state())
                                .fix(
                                        "Wait for it (mvn slurm:status), cancel it (mvn slurm:cancel), or add -Dslurm.force to queue it twice."));
    }

    public RunStatus submit(Plan plan, boolean force) throws IOException {
        Freezer freezer = new Freezer(slurm.host(), plan);
        RunRecord record = freezer.firstRecord();
        RunFolder run = runs.claim(record);
        try {
            // Asked after the claim: of two submits at once, the later number sees the earlier one and yields.
            Optional<Finding> twin = force ? Optional.empty() : twin(plan, run.number());
            if (twin.isPresent()) {
                throw twin.get().refusal();
            }
            record = freezer.freeze(runs, run, record);
            String jobName = Directives.of(Script.read(run.script(), "job.sbatch"))
                    .last("job-name")
                    .map(Directive::value)
                    .orElse("job.sbatch");
            record = record.with(record.submission().submitting(jobName));
            run.write(record);
        } catch (IOException | RuntimeException failure) {
            runs.remove(run);
            throw failure;
        }
        Sbatch.Result result = new Sbatch(slurm).submit(slurm.host().locate(run.script()));
        if (result instanceof Sbatch.Rejected rejected) {
            runs.remove(run);
            slurm.host().discard(List.of(run.path()));
            throw rejected.why().refusal();
        }
        if (result instanceof Sbatch.Accepted accepted) {
            return queued(run, record, accepted.job());
        }
        return lookForLostJob(run, record, ((Sbatch.Lost) result).complaint());
    }

    private RunStatus lookForLostJob(RunFolder run, RunRecord record, String complaint) {
        for (Duration wait : LOOKS_FOR_LOST_JOB) {
            Background.pause(wait);
            Optional<JobId> job = tracker.lostJob(run, record, new Squeue(slurm)::byScript);
            if (job.isPresent()) {
                return queued(run, record, job.get());
            }
        }
        return new RunStatus(
                run,
                Optional.of(record),
                Observation.of(
                        JobState.UNKNOWN,
                        Finding.error("submit-unconfirmed")
                                .saying("sbatch gave no clear answer, and the job is not in the queue so far.")
                                .seen("%s", complaint)
                                .fix(
                                        "Run mvn slurm:status in a minute: it finds the job if it did arrive. If not, submit again.")));
    }

    private static RunStatus queued(RunFolder run, RunRecord record, JobId job) {
        RunRecord known = record.with(record.submission().queued(job));
        try {
            run.write(known);
            return new RunStatus(run, Optional.of(known), Observation.of(JobState.PENDING));
        } catch (IOException failure) {
            return new RunStatus(
                    run,
                    Optional.of(known),
                    Observation.of(
                            JobState.PENDING,
                            Refusal.of(failure)
                                    .findings()
                                    .get(0)
                                    .as(Severity.WARNING)
                                    .fix(
                                            "Job %s is queued all the same, and mvn slurm:status will find it. Free some space before it starts.",
                                            job)));
        }
    }
}
