package io.github.sparkslurm.goal;

import io.github.sparkslurm.bench.Design;
import io.github.sparkslurm.bench.Experiment;
import io.github.sparkslurm.files.Csv;
import io.github.sparkslurm.files.Disk;
import io.github.sparkslurm.files.Sha256;
import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.finding.Words;
import io.github.sparkslurm.handin.Packer;
import io.github.sparkslurm.handin.Verifier;
import io.github.sparkslurm.job.Setting;
import io.github.sparkslurm.job.ShellWords;
import io.github.sparkslurm.run.RunFolder;
import io.github.sparkslurm.run.RunStatus;
import io.github.sparkslurm.run.Sources;
import io.github.sparkslurm.slurm.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The goals for students who hand in, and for those who grade. */
public final class HandingIn {
    private static final int ROWS_SHOWN = 40;

    private HandingIn() {}

    public static Outcome handin(Workspace workspace) throws IOException {
        List<RunStatus> runs = chosen(workspace);
        Packer packer = new Packer();
        for (RunStatus run : runs) {
            Path collected = Collecting.gather(workspace, run).folder();
            packer.add(run.folder(), collected);
            if (run.equals(runs.get(0))) {
                Stream.of("report.md", "report.html").forEach(name -> packer.add(name, collected.resolve(name)));
            }
            workspace.console.say(
                    "run %-4d %s, %s%s",
                    run.folder().number(),
                    run.folder().read().kind(),
                    run.state(),
                    run.jobId().isEmpty() ? "" : ", job " + run.jobId());
            workspace.tell(changed(workspace, run).stream().toList());
            if (!run.state().equals(JobState.COMPLETED)) {
                workspace.tell(List.of(Finding.warning("run-not-completed")
                        .saying("Run %d is %s.", run.folder().number(), run.state())
                        .seen("%s", run.note())
                        .fix("Hand it in only if you mean to; slurm.job names others.")));
            }
        }
        packer.add("WRITEUP.md", workspace.project.folder().resolve("WRITEUP.md"));
        Path zip = workspace.project.buildFolder().resolve(workspace.project.name() + "-handin.zip");
        packer.write(zip, workspace.project.name());
        if (!packer.omitted().isEmpty()) {
            workspace.tell(List.of(Finding.warning("too-large")
                    .saying(
                            "The hand-in leaves out %s that would make it large.",
                            Words.count(packer.omitted().size(), "file"))
                    .seen("%s", Words.shortened(String.join(", ", packer.omitted()), 300))
                    .fix("Write a small summary of them, if the grader needs one.")));
        }
        return Outcome.next(
                        "Hand in %s (%s). To see what the grader will: mvn slurm:verify -Dslurm.handins=%s",
                        workspace.brief(zip), Words.bytes(Files.size(zip)), ShellWords.quote(workspace.brief(zip)))
                .with("file", zip.toString())
                .with("runs", runs.stream().map(RunStatus::json).toList());
    }

    /** The named runs; else the newest completed run of the program and of each experiment; else the newest that ended. */
    private static List<RunStatus> chosen(Workspace workspace) throws IOException {
        List<RunFolder> named = new ArrayList<>();
        for (String which : workspace.settings.names(Setting.JOB)) {
            named.add(workspace.runs().select(which));
        }
        RunFolder latest = workspace.runs().select("");
        List<RunStatus> all = workspace
                .tracker()
                .observe(
                        named.isEmpty()
                                ? workspace.runs().all()
                                : named.stream().distinct().toList());
        List<RunStatus> ended = all.stream()
                .filter(run -> run.state().ended()
                        && run.record()
                                .filter(record -> !record.kind().equals("cluster"))
                                .isPresent())
                .toList();
        if (ended.isEmpty() || (!named.isEmpty() && ended.size() < all.size())) {
            RunStatus open =
                    all.stream().filter(run -> !ended.contains(run)).findFirst().orElseThrow();
            throw Finding.error("no-such-run")
                    .saying("Only a run that has ended can be handed in.")
                    .seen("run %d is %s", open.folder().number(), open.state())
                    .fix("Wait for it: mvn slurm:logs -Dslurm.follow")
                    .refusal();
        }
        Set<String> covered = new HashSet<>();
        List<RunStatus> chosen = new ArrayList<>();
        for (RunStatus run : ended) {
            List<String> subjects = Design.of(run.folder())
                    .map(design ->
                            design.experiments().stream().map(Experiment::name).toList())
                    .orElse(List.of(""));
            if (!named.isEmpty() || (run.state().equals(JobState.COMPLETED) && covered.addAll(subjects))) {
                chosen.add(run);
            }
        }
        if (named.isEmpty() && !chosen.isEmpty() && !chosen.get(0).folder().equals(latest)) {
            workspace.tell(List.of(Finding.warning("run-not-completed")
                    .saying("The latest run is left out.")
                    .seen("run %d is %s", latest.number(), all.get(0).state())
                    .fix("To include it, name the runs: -Dslurm.job=%d", latest.number())));
        }
        return chosen.isEmpty() ? ended.subList(0, 1) : chosen;
    }

    /** The write-up and other notes are meant to change after the run. */
    private static Optional<Finding> changed(Workspace workspace, RunStatus run) throws IOException {
        Map<String, String> then = new TreeMap<>(run.folder().read().code().sources());
        Map<String, String> now = new TreeMap<>();
        for (Map.Entry<String, Path> source :
                Sources.of(workspace.project).files().entrySet()) {
            now.put(source.getKey(), Sha256.of(source.getValue()));
        }
        Path python = run.folder().path().resolve("python");
        Path app = workspace.settings.resolve(
                Setting.APP, run.folder().read().settings().getOrDefault(Setting.APP.toString(), "none"));
        for (Path frozen : Disk.filesUnder(python)) {
            Path original = app.resolveSibling(python.relativize(frozen));
            then.put(workspace.brief(original), Sha256.of(frozen));
            now.put(workspace.brief(original), Files.exists(original) ? Sha256.of(original) : "");
        }
        List<String> changed = Stream.concat(then.keySet().stream(), now.keySet().stream())
                .distinct()
                .filter(name -> !name.endsWith(".md") && !Objects.equals(then.get(name), now.get(name)))
                .toList();
        return changed.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning("sources-changed")
                        .saying(
                                "The sources have changed since run %d. The hand-in holds them as they ran.",
                                run.folder().number())
                        .seen("%s", Words.shortened(String.join(", ", changed), 300))
                        .fix("To hand in the new ones, run them first."));
    }

    public static Outcome verify(Workspace workspace) throws IOException {
        Path place = workspace
                .settings
                .path(Setting.HANDINS)
                .filter(Files::exists)
                .orElseThrow(() -> workspace
                        .settings
                        .bad(Setting.HANDINS, "must name a folder of zips, or one zip", "submissions")
                        .refusal());
        List<Path> zips = Disk.filesUnder(place).stream()
                .filter(file -> Disk.name(file).matches("(?is)(?!\\._).*\\.zip")
                        && !file.toString().contains("__MACOSX"))
                .toList();
        if (zips.isEmpty()) {
            throw workspace
                    .settings
                    .bad(Setting.HANDINS, "names a folder with no zip in it", "submissions")
                    .refusal();
        }
        Path folder = Files.isDirectory(place) ? place : Disk.parent(place);
        List<Verifier.Row> rows = Verifier.verify(folder, zips, workspace.slurm());
        Function<Verifier.Row, String> said = row -> row.findings().stream()
                .map(finding -> finding.message() + " (" + finding.evidence() + ")")
                .collect(Collectors.joining(" "));
        Path csv = workspace
                .settings
                .path(Setting.CSV)
                .orElse((Files.isWritable(folder) ? folder : workspace.settings.folder()).resolve("verify.csv"));
        Disk.write(
                csv,
                Csv.of(Stream.concat(
                                Stream.of(List.of("file", "verdict", "project", "jobs", "users", "findings")),
                                rows.stream()
                                        .map(row -> List.of(
                                                row.file(),
                                                row.verdict(),
                                                row.project(),
                                                String.join(" ", row.jobIds()),
                                                String.join(" ", row.users()),
                                                said.apply(row))))
                        .toList()));
        workspace.console.table(rows.stream()
                .filter(row -> !row.verdict().equals("ok"))
                .limit(ROWS_SHOWN)
                .map(row ->
                        List.of(Words.shortened(row.file(), 50), row.verdict(), Words.shortened(said.apply(row), 160)))
                .toList());
        String counts = rows.stream()
                .collect(Collectors.groupingBy(Verifier.Row::verdict, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        return Outcome.next("%s: %s. Next: open %s", Words.count(rows.size(), "hand-in"), counts, workspace.brief(csv))
                .with("handins", rows)
                .with("file", csv.toString());
    }
}
