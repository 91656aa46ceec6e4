package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.JobInfo;
import org.ciranda.Ref;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Refs and graphs on four real nodes of one slot, each with a heap of 96 MB. */
@Timeout(240)
class DataIT {
    private static Lab lab;

    @BeforeAll
    static void start() throws Exception {
        lab = new Lab(4, "96m");
    }

    @AfterAll
    static void stop() throws Exception {
        lab.close();
    }

    @BeforeEach
    void heal() throws Exception {
        lab.heal();
    }

    @Test
    void aGraphGivesTheSerialAnswerThoughTwoOfItsKeepersAreKilled() throws Exception {
        Ref<Integer> answer = Graphs.layers(lab.client);

        for (int killed = 0; killed < 2; killed++) {
            long done = lab.client.status(answer.jobId()).done();
            lab.until("progress, on three live holders", () -> {
                JobInfo job = lab.client.status(answer.jobId());
                return job.done() > done + Graphs.WIDTH
                        && job.holders().size() == 3
                        && live().containsAll(job.holders());
            });
            JobInfo job = lab.client.status(answer.jobId());
            assertThat(job.done()).isLessThan(Graphs.WIDTH * Graphs.DEPTH);
            lab.withId(job.keeper().orElseThrow()).destroy();
        }

        assertThat(answer.get()).isEqualTo(Graphs.layersSerially());
    }

    @Test
    void aRecursionGoesDeeperThanThereAreSlots() {
        assertThat(Graphs.descend(lab.client, 6).get()).isEqualTo(6);
    }

    @Test
    void aSharedFileMayBeLargerThanEveryHeap() throws Exception {
        Path path = lab.shell.folder.resolve("large");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(100 << 20);
        }

        try (Ref<Path> shared = lab.client.shareFile(path)) {
            assertThat(Graphs.read(lab.client, shared).get()).isEqualTo(100 << 20);
        }
    }

    private static List<String> live() {
        return lab.nodes.stream()
                .filter(node -> node.process().isAlive())
                .map(Lab::id)
                .toList();
    }
}
