package io.github.sparkslurm.goal;

import io.github.sparkslurm.files.Json;
import io.github.sparkslurm.files.Sha256;
import io.github.sparkslurm.finding.Refusal;
import io.github.sparkslurm.host.Host;
import io.github.sparkslurm.host.LocalHost;
import io.github.sparkslurm.host.SshHost;
import io.github.sparkslurm.job.Project;
import io.github.sparkslurm.job.Setting;
import io.github.sparkslurm.job.Settings;
import io.github.sparkslurm.job.ShellWords;
import io.github.sparkslurm.run.RunRecord;
import io.github.sparkslurm.run.Runs;
import io.github.sparkslurm.run.Submission;
import io.github.sparkslurm.slurm.Slurm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** How a goal reaches the cluster: on this machine, or through ssh with the project's folders mirrored there. */
record Access(Settings settings, Project project, Runs runs, Path cache) {
    Host open(Settings access) {
        return access.has(Setting.HOST) ? ssh(access) : new LocalHost(project.folder());
    }

    /** The settings, with the host of the latest submit if that was made from here. */
    Settings asLastSubmitted(Duration timeout) {
        Map<String, String> recorded;
        try {
            recorded = runs.all().stream()
                    .flatMap(run -> Json.readCache(run.recordFile(), RunRecord.class).stream())
                    .filter(record -> record.submission().phase() != Submission.Phase.FOREGROUND)
                    .findFirst()
                    .filter(record -> record.settings().containsKey(Setting.HOST.toString())
                            && (record.submission().owner().here()
                                    || !new Slurm(new LocalHost(project.folder()), timeout).installed()))
                    .map(RunRecord::settings)
                    .orElse(Map.of());
        } catch (IOException failure) {
            throw Refusal.of(failure);
        }
        Settings access = settings;
        for (Setting setting : List.of(Setting.HOST, Setting.SSH_COMMAND, Setting.REMOTE_DIRECTORY)) {
            access = access.has(setting) ? access : access.with(setting, recorded.getOrDefault(setting.toString(), ""));
        }
        return access;
    }

    private Host ssh(Settings access) {
        String destination =
                access.matching(Setting.HOST, "[^\\s-]\\S*", "a host as ssh takes it", "you@login.example.edu");
        List<String> program = File.separatorChar == '\\'
                ? ShellWords.split(access.text(Setting.SSH_COMMAND).replace("\\", "\\\\"))
                : access.words(Setting.SSH_COMMAND);
        String byDefault = "spark-slurm/" + project.name() + "-"
                + Sha256.brief(Sha256.of(project.folder().toUri().toString()));
        SshHost host = new SshHost(
                program.isEmpty() ? List.of("ssh") : program,
                destination,
                project.folder(),
                access.has(Setting.REMOTE_DIRECTORY) ? access.text(Setting.REMOTE_DIRECTORY) : byDefault);
        host.mirror(runs.directory(), host.locate(project.folder()) + "/runs");
        host.mirror(project.buildFolder(), host.locate(project.folder()) + "/target");
        host.mirror(cache, host.environment().getOrDefault("XDG_CACHE_HOME", ".cache") + "/spark-slurm");
        return host;
    }
}
