package io.github.sparkslurm.run;

import io.github.sparkslurm.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Copies what a run made to another folder. Each file arrives whole or not at all, and a repeat copies only what changed. */
public final class Collector {
    private Collector() {}

    public static void collect(RunFolder run, Path target) throws IOException {
        Files.createDirectories(target);
        for (Path leftover : Disk.children(target)) {
            if (Disk.name(leftover).startsWith(".unfinished-")) {
                Disk.delete(leftover);
            }
        }
        for (Path source : run.outputs()) {
            mirror(source, target.resolve(Disk.name(source)));
        }
        Files.createDirectories(target.resolve("results"));
    }

    private static void mirror(Path source, Path target) throws IOException {
        Set<Path> current = new HashSet<>();
        for (Path file : Disk.filesUnder(source)) {
            Path copy = target.resolve(source.relativize(file));
            try {
                if (!Files.exists(copy)
                        || Files.size(copy) != Files.size(file)
                        || copy.toFile().lastModified() != file.toFile().lastModified()) {
                    Disk.copy(file, copy);
                }
                current.add(copy);
            } catch (NoSuchFileException renamedByRunningJob) {
                current.remove(copy);
            }
        }
        // A running job's temporary files would otherwise stay beside the final ones. Anything else may be the user's.
        for (Path copy : Disk.filesUnder(target)) {
            if (!current.contains(copy)
                    && Disk.relative(target, copy)
                            .matches("(?s).*(_temporary/|\\.inprogress|\\.unfinished-|\\.part\\b).*")) {
                Files.deleteIfExists(copy);
            }
        }
    }
}
