package io.github.sparkslurm.mojo;

import java.io.IOException;
import org.apache.maven.plugins.annotations.Mojo;
import io.github.sparkslurm.goal.Outcome;
import org.apache.maven.plugins.annotations.Parameter;
import io.github.sparkslurm.goal.Watching;
import io.github.sparkslurm.goal.Workspace;

/** Lists this project's runs, with the reason for each state in plain words. */
@Mojo(name = "status", threadSafe = true)
public final class StatusMojo extends RunsMojo {
    /** List every run, not only the latest 20. */
    @Parameter(property = "slurm.all") String all;

    @Override
    Outcome execute(Workspace workspace) throws IOException { return Watching.status(workspace); }
}
