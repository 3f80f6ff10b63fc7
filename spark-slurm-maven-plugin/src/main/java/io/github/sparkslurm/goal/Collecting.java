package io.github.sparkslurm.goal;

import io.github.sparkslurm.run.Collector;
import java.io.IOException;
import io.github.sparkslurm.slurm.JobState;
import java.nio.file.Path;
import io.github.sparkslurm.run.RunFolder;
import io.github.sparkslurm.run.RunStatus;

/** Brings a run's results into the build folder. */
public final class Collecting {
    private Collecting() {}

    public static Outcome collect(Workspace workspace) throws IOException { return collect(workspace, workspace.tracker().observe(workspace.selected())); }

    /** The end of a goal that waited: it fails unless the job succeeded. */
    static Outcome finish(Workspace workspace, RunStatus status) throws IOException {
        Outcome outcome = collect(workspace, status);
        return status.state().equals(JobState.COMPLETED) ? outcome : outcome.failing("Run %d is %s. %s".formatted(status.folder().number(), status.state(), status.note()));
    }

    private static Outcome collect(Workspace workspace, RunStatus status) throws IOException {
        RunFolder run = status.folder();
        Path target = workspace.project.slurmFolder().resolve(String.valueOf(run.number()));
        Collector.collect(run, target);
        workspace.tell(status.seen().findings());
        return Outcome.next("Next").with(status.json());
    }
}
