package org.ciranda.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockedFolderTest {
    @Test
    void deletesOnlyWhatADeadProgramLeft(@TempDir Path parent) throws IOException {
        Path abandoned = Files.createDirectory(parent.resolve("ciranda-run-0-1"));
        Files.createFile(abandoned.resolve("lock"));
        Path usersOwn = Files.createDirectory(parent.resolve("ciranda-run-notes"));

        try (LockedFolder first = new LockedFolder(parent);
                LockedFolder second = new LockedFolder(parent)) {
            assertThat(first.path).exists().isNotEqualTo(second.path);
        }

        assertThat(parent.toFile().list())
                .containsExactly(usersOwn.getFileName().toString());
    }
}
