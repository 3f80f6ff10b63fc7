package io.github.sparkslurm.host;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The machine on which Slurm's commands are typed. */
public interface Host {
    /** Ends the connection, if there is one. */
    default void close() {}

    /** Brings files or folders of this machine to where locate says they are. */
    default void send(List<Path> local) {}

    /** Brings this machine's copies of files or folders up to date. */
    default void fetch(Supplier<List<Path>> local) {}

    /** Deletes the cluster's copies of files or folders of this machine. */
    default void discard(List<Path> local) {}

    /** Never throws over the command itself: a missing or hung program is a reply too. */
    Reply run(Command command);

    Map<String, String> environment();

    /** The name by which the cluster knows a file of this machine. */
    default String locate(Path local) {
        return local.toAbsolutePath().toString();
    }
}
