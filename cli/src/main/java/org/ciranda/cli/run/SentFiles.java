package org.ciranda.cli.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The files of every scratch folder. To a grid they travel as a jar among the job's code, which each node fetches once.
 *
 * @param local whether the commands run in this program, which then reads the files where they are
 */
public record SentFiles(List<File> files, boolean local) implements Serializable {
    /**
     * @param name its path in the scratch folder
     * @param source its path here, or its name in the jar
     */
    public record File(String name, boolean executable, String source) implements Serializable {}

    /** Call it on the task's thread, whose context class loader is the job's. This class may be the node's own. */
    InputStream open(File file) throws IOException {
        return local
                ? Files.newInputStream(Path.of(file.source))
                : requireNonNull(
                        Thread.currentThread().getContextClassLoader().getResourceAsStream(file.source), file.name);
    }
}
