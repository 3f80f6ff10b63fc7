package io.github.sparkslurm.run;

import io.github.sparkslurm.job.Memory;
import io.github.sparkslurm.job.Resources;
import io.github.sparkslurm.job.TimeLimit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The content of run.json. Only additions keep the format's number.
 *
 * @param created seconds since 1970
 * @param fingerprint equal for two submissions of the same job
 * @param outcome how it ended, once that is known; Slurm forgets
 */
public record RunRecord(
        int format,
        String kind,
        String project,
        long created,
        String fingerprint,
        Code code,
        Request request,
        Map<String, String> settings,
        Submission submission,
        @Nullable Observation outcome) {
    public static final int FORMAT = 1;

    /**
     * The frozen program.
     *
     * @param sources the hash of each frozen source file
     * @param commit empty outside git
     */
    public record Code(
            String file,
            String hash,
            String mainClass,
            Map<String, String> sources,
            String commit,
            boolean uncommittedChanges,
            String spark) {}

    /** What was asked of Slurm; memory is for each node. */
    public record Request(
            String account,
            String partition,
            String qos,
            int nodes,
            int cpus,
            long memoryMegabytes,
            boolean memoryIsPerCpu,
            String time) {
        static Request of(Resources asked) {
            return new Request(
                    asked.account(),
                    asked.partition(),
                    asked.qos(),
                    asked.nodes(),
                    asked.cpus(),
                    asked.memory().megabytes(),
                    asked.memoryIsPerCpu(),
                    asked.time().forSlurm());
        }

        public Resources resources() {
            return new Resources(
                    account,
                    partition,
                    qos,
                    nodes,
                    cpus,
                    new Memory(memoryMegabytes),
                    memoryIsPerCpu,
                    TimeLimit.parseSlurm(time).orElse(TimeLimit.UNLIMITED));
        }
    }

    public RunRecord {
        Objects.requireNonNull(kind);
        Objects.requireNonNull(fingerprint);
        Objects.requireNonNull(code);
        Objects.requireNonNull(request);
        Objects.requireNonNull(settings);
        Objects.requireNonNull(submission);
    }

    public RunRecord with(Submission other) {
        return new RunRecord(format, kind, project, created, fingerprint, code, request, settings, other, outcome);
    }

    public RunRecord with(Code other) {
        return new RunRecord(
                format, kind, project, created, fingerprint, other, request, settings, submission, outcome);
    }

    RunRecord with(Observation other) {
        return new RunRecord(format, kind, project, created, fingerprint, code, request, settings, submission, other);
    }
}
