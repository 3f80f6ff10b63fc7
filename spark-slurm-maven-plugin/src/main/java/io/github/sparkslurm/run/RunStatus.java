package io.github.sparkslurm.run;

import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.slurm.JobState;
import io.github.sparkslurm.slurm.Usage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run with what is known of it. A damaged run has no record. */
public record RunStatus(RunFolder folder, Optional<RunRecord> record, Observation seen) {
    public JobState state() {
        return seen.jobState();
    }

    public String jobId() {
        return record.map(known -> known.submission().jobId()).orElse("");
    }

    /** Whether it went to sbatch, as against running in the foreground. */
    public boolean queued() {
        return record.filter(known -> known.submission().phase() != Submission.Phase.FOREGROUND)
                .isPresent();
    }

    /** Whether Slurm could not be asked, so that the run may well be alive. */
    public boolean unanswered() {
        return seen.findings().stream().anyMatch(finding -> finding.id().equals("slurm-unreachable"));
    }

    /** One line on why it waits, why it failed, or what it used. */
    public String note() {
        Usage usage = seen.usage();
        if (state().equals(JobState.COMPLETED) && usage != null) {
            return usage.describe();
        }
        String elsewhere = seen.nodes().isEmpty() ? "" : "on " + seen.nodes();
        return seen.findings().stream().findFirst().map(Finding::message).orElse(elsewhere);
    }

    public Map<String, @Nullable Object> json() {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("run", folder.number());
        json.put("jobId", jobId().isEmpty() ? null : jobId());
        json.put("directory", folder.path().toString());
        json.put("state", seen.state());
        json.put("exitCode", seen.exitCode());
        json.put("seconds", seen.seconds());
        json.put("usage", seen.usage());
        json.put("findings", seen.findings());
        return json;
    }
}
