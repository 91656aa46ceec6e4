package org.ciranda.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SentFilesTest {
    @Test
    void theNodesOwnClassFindsTheFilesAmongTheJobsCode(@TempDir Path code) throws IOException {
        Files.writeString(code.resolve("entry"), "sent");
        SentFiles.File file = new SentFiles.File("data.txt", false, "entry");
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader job = new URLClassLoader(new URL[] {code.toUri().toURL()})) {
            thread.setContextClassLoader(job);
            try (InputStream bytes = new SentFiles(List.of(file), false).open(file)) {
                assertThat(bytes).hasContent("sent");
            }
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
