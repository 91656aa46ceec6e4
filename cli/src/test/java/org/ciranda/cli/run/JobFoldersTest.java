package org.ciranda.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class JobFoldersTest {
    private JobFolders folders = new JobFolders(Duration.ofHours(1));

    @AfterEach
    void deleteAll() {
        folders.deleteAll();
    }

    @Test
    void theFolderThatHasBeenIdleLongestGoesWhenTooManyAre() throws IOException {
        Path busy = pathOf(folders.acquire("busy"));
        Path oldest = runOneTask("oldest");
        Path newer = runOneTask("newer");
        assertThat(runOneTask("busy")).isEqualTo(busy);
        assertThat(runOneTask("newer")).isEqualTo(newer);

        for (String job : List.of("a", "b", "c")) {
            assertThat(runOneTask(job)).exists();
        }

        assertThat(oldest).doesNotExist();
        assertThat(newer).exists();
        assertThat(busy).exists();
    }

    @Test
    void onlyAnIdleFolderTimesOut() throws Exception {
        folders = new JobFolders(Duration.ZERO);
        Path busy = pathOf(folders.acquire("busy"));
        assertThat(runOneTask("busy")).isEqualTo(busy);

        Path idle = runOneTask("idle");
        while (Files.exists(idle)) {
            Thread.sleep(10);
        }

        assertThat(busy).exists();
    }

    private Path runOneTask(String job) throws IOException {
        Path path = pathOf(folders.acquire(job));
        folders.release(job);
        return path;
    }

    private static Path pathOf(JobFolder folder) throws IOException {
        try (ScratchFolder scratch = folder.newScratchFolder(new SentFiles(List.of(), true))) {
            return scratch.folder.resolve("..").normalize();
        }
    }
}
