package io.github.sparkslurm.handin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkslurm.bench.Design;
import io.github.sparkslurm.files.Disk;
import io.github.sparkslurm.files.Json;
import io.github.sparkslurm.files.Sha256;
import io.github.sparkslurm.job.Secrets;
import io.github.sparkslurm.run.RunFolder;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a hand-in. It holds no jar, no launcher and no secret. */
public final class Packer {
    private static final long MOST_RESULT_BYTES = 5 << 20;
    private static final long MOST_EVENT_BYTES = 200 << 20;
    private static final long MOST_RESULTS_TOGETHER = 40 << 20;
    /** Where "token = x" names a secret. In a program or a result it is more likely a variable or a word. */
    private static final Pattern SETTINGS_OR_LOG =
            Pattern.compile("(?s)(?!.*/results/).*\\.(xml|properties|conf|ya?ml|sbatch|sh|log|md)");

    private final Map<String, Path> files = new TreeMap<>();
    private final Set<String> secrets = new HashSet<>();
    private final List<Integer> runs = new ArrayList<>();
    private final List<String> omitted = new ArrayList<>();
    private long resultBytes;

    public void add(String name, Path file) {
        long size = file.toFile().length();
        boolean result = name.contains("/results/") && !name.endsWith("sample.properties");
        resultBytes += result && size <= MOST_RESULT_BYTES ? size : 0;
        if (size > (name.contains("/events/") ? MOST_EVENT_BYTES : MOST_RESULT_BYTES)
                || (result && resultBytes > MOST_RESULTS_TOGETHER)) {
            omitted.add(name);
        } else if (Files.isRegularFile(file) && !Disk.name(file).startsWith(".")) {
            files.put(name, file);
        }
    }

    /** The reports lie in the folder that the run was collected to. */
    public void add(RunFolder run, Path collected) throws IOException {
        String prefix = "runs/" + run.number() + "/";
        runs.add(run.number());
        for (Path part : Stream.concat(
                        run.outputs().stream(),
                        Stream.of(
                                run.recordFile(),
                                run.script(),
                                run.launcherFile(),
                                run.sources(),
                                run.path().resolve("python"),
                                Design.file(run)))
                .toList()) {
            Disk.filesUnder(part).stream()
                    .filter(file -> !Disk.relative(run.path(), file).startsWith("samples/_"))
                    .forEach(file -> add(prefix + Disk.relative(run.path(), file), file));
        }
        Stream.of("report.md", "report.html", "samples.csv")
                .forEach(name -> add(prefix + name, collected.resolve(name)));
        Path kept = run.path().resolve("launcher/secrets.conf");
        if (Files.exists(kept)) {
            Properties settings = new Properties();
            settings.load(new StringReader(Files.readString(kept)));
            // A shorter value, such as "true" for a setting with "token" in its name, would be found everywhere.
            settings.stringPropertyNames().stream()
                    .map(settings::getProperty)
                    .filter(value -> value.length() > 5)
                    .forEach(value -> secrets.add(new String(value.getBytes(UTF_8), ISO_8859_1)));
        }
    }

    public List<String> omitted() {
        return omitted;
    }

    public void write(Path zip, String project) throws IOException {
        Disk.replace(zip, unfinished -> {
            Map<String, String> hashes = new TreeMap<>();
            List<String> redacted = new ArrayList<>();
            try (ZipOutputStream out =
                    new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(unfinished)))) {
                for (Map.Entry<String, Path> file : files.entrySet()) {
                    out.putNextEntry(new ZipEntry(file.getKey()));
                    String hash = Sha256.ofWritten(out, hashing -> copy(file.getKey(), file.getValue(), hashing));
                    hashes.put(file.getKey(), hash);
                    if (!hash.equals(Sha256.of(file.getValue()))) {
                        redacted.add(file.getKey());
                    }
                }
                out.putNextEntry(new ZipEntry(Contents.FILE));
                out.write(Json.text(new Contents(Contents.FORMAT, project, runs, hashes, redacted, omitted))
                        .getBytes(UTF_8));
            }
        });
    }

    /** Latin-1 maps each byte to a character and back, so whatever is not a secret stays as it was. */
    private void copy(String name, Path file, OutputStream out) throws IOException {
        if (name.contains("/events/")) {
            try (BufferedReader lines = Files.newBufferedReader(file, ISO_8859_1)) {
                if (secrets.isEmpty() || Disk.name(file).matches(".*\\.(zstd|lz4|lzf|snappy).*")) {
                    Files.copy(file, out);
                    return;
                }
                for (String line; (line = lines.readLine()) != null; ) {
                    out.write((withoutSecrets(line) + "\n").getBytes(ISO_8859_1));
                }
            }
        } else {
            String text = withoutSecrets(Files.readString(file, ISO_8859_1));
            out.write((SETTINGS_OR_LOG.matcher(name).matches()
                            ? Secrets.redact(text)
                            : name.matches("(?s)runs/\\d+/(sources|python)/.*") ? Secrets.redactCode(text) : text)
                    .getBytes(ISO_8859_1));
        }
    }

    private String withoutSecrets(String text) {
        return secrets.stream().reduce(text, (clean, secret) -> clean.replace(secret, Secrets.HIDDEN));
    }
}
