package org.ciranda.cli.run;

import com.google.common.io.MoreFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of a scratch folder that {@code --output} asks for. */
public final class OutputFiles {
    private final ScratchFolder scratch;
    private final Map<String, Bundle.Part> found = new TreeMap<>();
    private String remark = "";

    OutputFiles(ScratchFolder scratch, List<String> globs) throws IOException {
        this.scratch = scratch;
        for (String glob : globs) {
            List<Path> files;
            try (Stream<Path> tree = Files.walk(scratch.folder)) {
                files = tree.filter(Files::isRegularFile)
                        .filter(file -> matches(glob, scratch.folder.relativize(file)))
                        .toList();
            }
            if (files.isEmpty()) {
                remark = "no file matches --output " + glob;
            }
            for (Path file : files) {
                take(file);
            }
        }
    }

    /** Whether a pattern names a file, or a folder that it is in. */
    public static boolean matches(String glob, Path file) {
        PathMatcher pattern = file.getFileSystem().getPathMatcher("glob:" + glob);
        return Stream.iterate(file, path -> path != null, Path::getParent).anyMatch(pattern::matches);
    }

    List<Bundle.Part> files() {
        return List.copyOf(found.values());
    }

    /** What was asked for and is not among the files; or empty. */
    String remark() {
        return remark;
    }

    private void take(Path file) throws IOException {
        String name = scratch.folder.relativize(file).toString().replace(File.separatorChar, '/');
        if (name.contains("\uFFFD")) {
            throw new IOException("its node's locale cannot spell the name of " + name);
        } else if (!file.toRealPath().startsWith(scratch.folder)) {
            remark = name + " was left behind, as it is a link out of the scratch folder";
        } else if (!scratch.isAsSent(file)) {
            found.put(name, new Bundle.Part(name, Files.isExecutable(file), MoreFiles.asByteSource(file)));
        }
    }
}
