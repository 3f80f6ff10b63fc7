package io.github.sparkslurm.host;

import java.nio.file.Path;
import java.util.Map;
/** The machine on which Slurm's commands are typed. */
public interface Host {
    /** Never throws over the command itself: a missing or hung program is a reply too. */
    Reply run(Command command);

    
    Map<String, String> environment();

    /** The name by which the cluster knows a file of this machine. */
    default String locate(Path local) { return local.toAbsolutePath().toString(); }
}
