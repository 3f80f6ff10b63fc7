package io.github.sparkslurm.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sparkslurm.files.Json;
import io.github.sparkslurm.finding.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files of one run. */
public record RunFolder(int number, Path path) {
    public Path recordFile() {
        return path.resolve("run.json");
    }

    public Path script() {
        return path.resolve("job.sbatch");
    }

    public Path log() {
        return path.resolve("job.log");
    }

    public Path results() {
        return path.resolve("results");
    }

    public Path events() {
        return path.resolve("events");
    }

    /** The logs of a cluster's master, workers and executors. */
    public Path nodeLogs() {
        return path.resolve("logs");
    }

    /** The samples of an experiment, each a folder like a run's. */
    public Path samples() {
        return path.resolve("samples");
    }

    public Path launcherFile() {
        return path.resolve("launcher.txt");
    }

    /** All that the job writes. */
    public List<Path> outputs() {
        return List.of(results(), log(), events(), nodeLogs(), samples());
    }

    public Path sources() {
        return path.resolve("sources");
    }

    public Path connection() {
        return path.resolve("connect/env.sh");
    }

    public LauncherRecord launcher() {
        return LauncherRecord.read(launcherFile());
    }

    /** Whether its record has a final outcome, at a fraction of the cost of reading it. */
    public boolean looksSettled() {
        try {
            return Files.readString(recordFile(), ISO_8859_1).contains("\"settled\" : true");
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Refuses a damaged record, and one from a later release. */
    public RunRecord read() {
        RunRecord record;
        try {
            record = Json.read(recordFile(), RunRecord.class);
        } catch (IOException damaged) {
            throw Finding.warning("damaged-run")
                    .saying("Run %d has no readable run.json.", number)
                    .seen("%s", recordFile())
                    .fix("Its other files are untouched. Delete the folder if you do not need them.")
                    .refusal();
        }
        if (record.format() > RunRecord.FORMAT) {
            throw Finding.warning("damaged-run")
                    .saying("Run %d was written by a later release of the plugin.", number)
                    .seen("format %d in %s", record.format(), recordFile())
                    .fix("Raise the plugin's version in the POM.")
                    .refusal();
        }
        return record;
    }

    void write(RunRecord record) throws IOException {
        Json.write(recordFile(), record);
    }
}
