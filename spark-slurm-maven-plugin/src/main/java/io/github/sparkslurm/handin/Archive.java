package io.github.sparkslurm.handin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sparkslurm.files.Disk;
import io.github.sparkslurm.files.Sha256;
import io.github.sparkslurm.finding.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.BoundedInputStream;

/** A hand-in, opened in place. Nothing of it is unpacked, so none of its names can reach the grader's disk. */
final class Archive implements Closeable {
    static final long MOST_BYTES = 1L << 30;
    private static final int MOST_ENTRIES = 50_000;
    private static final Pattern LEAVES_FOLDER =
            Pattern.compile("(?s)[/\\\\].*|[A-Za-z]:.*|(.*[/\\\\])?\\.\\.([/\\\\].*)?");
    private static final Pattern ADDED_BY_REPACKING =
            Pattern.compile("(?s)(.*/)?(__MACOSX/.*|\\._[^/]*|\\.DS_Store|Thumbs\\.db|desktop\\.ini)");

    private final FileSystem zip;
    private final Path root;
    private final Map<String, String> hashes;
    private final Optional<Path> temporary;

    private Archive(FileSystem zip, Path root, Map<String, String> hashes, Optional<Path> temporary) {
        this.zip = zip;
        this.root = root;
        this.hashes = hashes;
        this.temporary = temporary;
    }

    /** A learning platform may have put it in a folder, or in another zip. */
    static Archive open(Path file) throws IOException {
        return open(file, Optional.empty());
    }

    private static Archive open(Path file, Optional<Path> temporary) throws IOException {
        if (Files.size(file) > MOST_BYTES) {
            throw tooLarge();
        }
        // Latin-1 accepts any name; the names that matter are read through the file system below.
        try (ZipFile entries = new ZipFile(file.toFile(), ISO_8859_1)) {
            if (entries.size() > MOST_ENTRIES
                    || entries.stream().mapToDouble(ZipEntry::getSize).sum() > MOST_BYTES) {
                throw tooLarge();
            }
            if (entries.stream()
                    .anyMatch(entry -> LEAVES_FOLDER.matcher(entry.getName()).matches())) {
                throw new IOException("it has a path that leaves its folder");
            }
            if (entries.stream().map(ZipEntry::getName).distinct().count() < entries.size()) {
                throw new IOException("it has two files of one name");
            }
        }
        FileSystem zip = FileSystems.newFileSystem(file);
        try {
            List<Path> files = Disk.filesUnder(zip.getPath("/")).stream()
                    .filter(path -> !ADDED_BY_REPACKING.matcher(path.toString()).matches())
                    .toList();
            Optional<Path> contents = files.stream()
                    .filter(path -> Disk.name(path).equals(Contents.FILE))
                    .min(Comparator.comparingInt(Path::getNameCount));
            if (contents.isPresent()) {
                return new Archive(
                        zip, Disk.parent(contents.get()), hashes(Disk.parent(contents.get()), files), temporary);
            }
            List<Path> inner = files.stream()
                    .filter(path -> Disk.name(path).matches("(?is).*\\.zip"))
                    .toList();
            if (inner.size() != 1 || temporary.isPresent()) {
                throw new IOException("it has no " + Contents.FILE + ", so mvn slurm:handin did not make it");
            }
            try (zip) {
                return openInner(inner.get(0));
            }
        } catch (IOException | RuntimeException failure) {
            zip.close();
            throw failure;
        }
    }

    private static Archive openInner(Path inner) throws IOException {
        Path copy = Files.createTempFile("handin", ".zip");
        try {
            try (InputStream in = asDeclared(inner);
                    OutputStream out = Files.newOutputStream(copy)) {
                in.transferTo(out);
            }
            return open(copy, Optional.of(copy));
        } catch (IOException | RuntimeException failure) {
            Files.delete(copy);
            throw failure;
        }
    }

    private static Map<String, String> hashes(Path root, List<Path> files) throws IOException {
        Map<String, String> hashes = new TreeMap<>();
        for (Path file : files.stream().filter(path -> path.startsWith(root)).toList()) {
            try (InputStream in = asDeclared(file)) {
                hashes.put(normal(Disk.relative(root, file)), Sha256.of(in));
            }
        }
        return hashes;
    }

    /** A zip can lie about its sizes. */
    private static InputStream asDeclared(Path file) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setMaxCount(Files.size(file) + 1)
                .setOnMaxCount((most, count) -> {
                    throw tooLarge();
                })
                .get();
    }

    /** macOS spells accents differently when it repacks. */
    static String normal(String name) {
        return java.text.Normalizer.normalize(name, java.text.Normalizer.Form.NFC);
    }

    private static IOException tooLarge() {
        return new IOException("it unpacks to more than " + Words.bytes(MOST_BYTES)
                + ", or than it declares, or has more than " + Words.count(MOST_ENTRIES, "file"));
    }

    Path root() {
        return root;
    }

    /** Of every file, by its path. */
    Map<String, String> hashes() {
        return hashes;
    }

    @Override
    public void close() throws IOException {
        zip.close();
        if (temporary.isPresent()) {
            Files.delete(temporary.get());
        }
    }
}
