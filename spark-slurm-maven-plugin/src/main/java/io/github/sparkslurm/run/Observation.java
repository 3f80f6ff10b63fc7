package io.github.sparkslurm.run;

import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.slurm.JobState;
import io.github.sparkslurm.slurm.Usage;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a run at one moment. Times are seconds since 1970, or 0.
 *
 * @param findings why it waits or why it failed, the cause first
 * @param settled whether every witness has spoken, so that nobody need be asked again
 */
public record Observation(
        String state,
        @Nullable Integer exitCode,
        long seconds,
        long submitted,
        long started,
        String nodes,
        @Nullable Usage usage,
        List<Finding> findings,
        boolean settled) {
    public Observation {
        Objects.requireNonNull(state);
        Objects.requireNonNull(nodes);
        findings = List.copyOf(findings);
    }

    static Observation of(JobState state, Finding... findings) {
        return new Observation(state.word(), null, 0, 0, 0, "", null, List.of(findings), false);
    }

    public JobState jobState() {
        return new JobState(state);
    }

    Observation with(List<Finding> others) {
        return new Observation(state, exitCode, seconds, submitted, started, nodes, usage, others, settled);
    }
}
