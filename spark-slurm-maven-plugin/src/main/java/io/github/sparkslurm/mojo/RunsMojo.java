package io.github.sparkslurm.mojo;

import io.github.sparkslurm.goal.Workspace;
import java.nio.file.Files;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal about runs that exist. */
public abstract class RunsMojo extends SlurmMojo {
    /** Which run: a run number or a Slurm job id. Default: the latest. */
    @Parameter(property = "slurm.job")
    String job;

    @Override
    void prepare(Workspace workspace) {
        workspace.followRuns();
    }

    @Override
    boolean concerns(Workspace workspace) {
        return Files.isDirectory(workspace.runs().directory());
    }
}
