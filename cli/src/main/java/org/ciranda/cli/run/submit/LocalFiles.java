package org.ciranda.cli.run.submit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.file.FileVisitOption.FOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.ciranda.cli.run.Row;
import org.ciranda.cli.run.SentFiles;

/** The files and folders that {@code --file} names, on the submitter's machine. */
public final class LocalFiles {
    /** Beyond this, compressing takes longer than sending. */
    private static final long MAX_COMPRESSED_BYTES = 16 << 20;

    private static final Path HERE = Path.of("").toAbsolutePath();

    private final List<Path> given;
    private final NavigableMap<String, Path> byName = new TreeMap<>();

    public LocalFiles(List<Path> given) throws IOException {
        this.given = given;
        for (Path path : given) {
            try (Stream<Path> tree = Files.walk(path, FOLLOW_LINKS)) {
                List<Path> files = tree.filter(Files::isRegularFile).toList();
                checkArgument(!files.isEmpty(), "--file %s is neither a file nor a folder with files", path);
                for (Path file : files) {
                    add(Joiner.on('/').join(scratchPath(path).resolve(path.relativize(file))), file);
                }
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            }
        }
    }

    /** Spells the files in a command as the scratch folder has them. */
    public List<String> relocate(List<String> command) {
        List<String> words = new ArrayList<>(command);
        for (Path path : given) {
            if (!HERE.resolve(path).normalize().startsWith(HERE) || path.isAbsolute()) {
                words.replaceAll(word -> word.equals(path.toString()) ? "./" + scratchPath(path) : word);
            }
        }
        if (byName.containsKey(words.get(0)) && !words.get(0).contains("/")) {
            words.set(0, "./" + words.get(0));
        }
        return words;
    }

    /** Whether the scratch folder has a file or a folder at this path. */
    boolean has(Path relative) {
        String name = Joiner.on('/').join(relative.normalize());
        String below = byName.ceilingKey(name + "/");
        return byName.containsKey(name) || (below != null && below.startsWith(name + "/"));
    }

    public SentFiles send(boolean local) throws IOException {
        List<SentFiles.File> files = new ArrayList<>();

        for (Map.Entry<String, Path> file : byName.entrySet()) {
            Path path = file.getValue();

            files.add(new SentFiles.File(
                    file.getKey(), Files.isExecutable(path), local ? path.toString() : entry(file.getKey())));
        }
        return new SentFiles(files, local);
    }

    /** The same files give the same bytes, which nodes may then have already. */
    public void writeJar(Path jar) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {

            for (Map.Entry<String, Path> file : byName.entrySet()) {
                ZipEntry entry = new ZipEntry(entry(file.getKey()));
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                zip.setLevel(
                        Files.size(file.getValue()) > MAX_COMPRESSED_BYTES
                                ? Deflater.NO_COMPRESSION
                                : Deflater.BEST_SPEED);
                zip.putNextEntry(entry);
                Files.copy(file.getValue(), zip);
            }
        }
    }

    private void add(String name, Path file) throws IOException {
        checkArgument(Files.isReadable(file), "%s: permission denied", file);
        Path other = byName.put(name, file);
        checkArgument(
                other == null || Files.isSameFile(other, file),
                "%s and %s would both be sent as %s",
                other,
                file,
                name);
    }

    private static String entry(String name) {
        return "ciranda-files/" + Row.digest(Stream.of(name));
    }

    /** What is inside the working folder keeps its path, and anything else only its name. */
    private static Path scratchPath(Path given) {
        Path path = HERE.resolve(given).normalize();
        return path.startsWith(HERE) ? HERE.relativize(path) : Path.of(String.valueOf(path.getFileName()));
    }
}
