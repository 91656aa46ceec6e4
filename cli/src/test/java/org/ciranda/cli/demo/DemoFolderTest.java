package org.ciranda.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoFolderTest {
    private static final int NODES = 2;

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newFixedThreadPool(NODES);

    @Test
    void nodesThatDeleteItAtTheSameMomentLeaveNothing(@TempDir Path temporary) throws Exception {
        for (int round = 0; round < 30; round++) {
            Path folder = temporary.resolve("demo");
            for (int file = 0; file < 24; file++) {
                Path parent = Files.createDirectories(folder.resolve("nodes/" + file % NODES + "/" + file % 3));
                Files.createFile(parent.resolve(file + ".log"));
            }
            CyclicBarrier together = new CyclicBarrier(NODES);
            Callable<Path> node = () -> {
                together.await();
                DemoFolder.delete(folder);
                return folder;
            };

            for (Future<Path> deleted : threads.invokeAll(Collections.nCopies(NODES, node))) {
                assertThat(deleted.get()).doesNotExist();
            }
        }
    }
}
