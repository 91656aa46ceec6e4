package org.ciranda.task.code;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.task.os.Platform;

/** What a class loader sees, as files that another JVM can start from. */
public final class ClassPath {
    private ClassPath() {}

    /** @param scratch takes a copy of each jar that is nested in another, once */
    public static List<Path> of(ClassLoader loader, Path scratch) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Source source : Source.of(loader)) {
            files.add(source.inner().isEmpty() ? source.file() : unnested(source, scratch, files.size()));
        }
        return files;
    }

    private static synchronized Path unnested(Source source, Path scratch, int index) throws IOException {
        Path jar = scratch.resolve("library-" + index + ".jar");
        if (!Files.exists(jar)) {
            Path part = scratch.resolve("library.part");
            Platform.CURRENT.createPrivateFolder(scratch);
            Files.move(Files.write(part, Jar.of(source, Contents.EVERYTHING)), jar, StandardCopyOption.ATOMIC_MOVE);
        }
        return jar;
    }
}
