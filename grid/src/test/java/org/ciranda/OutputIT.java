package org.ciranda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What tasks attach to their results, and what they print. */
@Timeout(120)
class OutputIT {
    private static final List<Integer> SIZES = List.of(0, 1, 1 << 20, 11_000_003);

    @TempDir
    Path folder;

    @Test
    void aTransientJobsAttachmentsComeBackWhole() throws Exception {
        try (Grid grid = Grid.local()) {
            assertWhole(grid.map(SIZES, OutputIT::attachNoise));
        }
    }

    @Test
    void noOutcomeIsLostBehindAPiece() {
        try (Grid grid = Grid.local()) {
            for (int round = 0; round < 30; round++) {
                assertThat(grid.map(List.of(0, 300_000, 0, 300_000, 0), OutputIT::attachNoise).stream()
                                .count())
                        .isEqualTo(5);
            }
        }
    }

    @Test
    void aDurableJobsAttachmentsOutliveItsKeeper() throws Exception {
        try (Lab lab = new Lab(folder)) {
            Grid[] nodes = {lab.node(builder -> builder.slots(1).workerProcesses()), lab.node(0), lab.node(0)};
            Lab.meet(nodes);
            Grid client = lab.client();
            Job<Attachment> job = client.map(SIZES, OutputIT::attachNoise);
            job.await();
            String keeper = client.status(job.id()).holders().get(0);
            Stream.of(nodes)
                    .filter(node -> node.self().orElseThrow().id().equals(keeper))
                    .forEach(Grid::close);

            assertWhole(job);
            assertWhole(lab.client().attach(job.id()));
        }
    }

    @Test
    void anAttachmentThatTheGridDoesNotHaveIsRefused() throws Exception {
        try (Grid elsewhere = Grid.local();
                Grid grid = Grid.local()) {
            Attachment attachment =
                    elsewhere.map(List.of(5), OutputIT::attachNoise).await().get(0);
            Job<Attachment> other = grid.map(List.of(6), OutputIT::attachNoise);
            other.await();

            assertThatThrownBy(() -> other.open(attachment).read())
                    .hasMessageContaining("does not have this attachment");
        }
    }

    @Test
    void aGuestLeavesATaskThatAttachesToATrustedNode() throws Exception {
        try (Lab lab = new Lab(folder.resolve("lab"))) {
            Grid host = lab.node(1);
            Lab.meet(host, lab.guest("guest").node(4));
            Job<Attachment> job = host.map(SIZES, size -> {
                Thread.sleep(200);
                return attachNoise(size);
            });

            assertWhole(job);
            assertThat(job.outcomes().subList(1, 4))
                    .allMatch(outcome -> outcome.node().equals(host.self().map(Node::id)));
        }
    }

    @Test
    void eachRemoteTaskHasWhatItPrinted() throws Exception {
        try (Lab lab = new Lab(folder)) {
            List<Grid> nodes =
                    List.of(lab.node(2), lab.node(builder -> builder.slots(1).workerProcesses()));
            Lab.meet(nodes.toArray(Grid[]::new));
            Grid client = lab.client();
            for (Grid node : nodes) {
                String id = node.self().orElseThrow().id();
                List<Outcome<Integer>> outcomes = client.job("talk")
                        .requireNode(id)
                        .repeatable(false)
                        .map(List.of(0, 1, 2), OutputIT::talk)
                        .outcomes();

                assertThat(outcomes)
                        .extracting(outcome -> outcome.printed().lines().toList())
                        .containsExactly(
                                List.of("out 0", "err 0"), List.of("out 1", "err 1"), List.of("out 2", "err 2"));
                assertThat(outcomes.get(2).failure()).isPresent();
                assertThat(outcomes).allMatch(outcome -> outcome.node().equals(Optional.of(id)));
            }

            ByteArrayOutputStream heard = new ByteArrayOutputStream();
            client.job("one")
                    .printTo(new PrintStream(heard, true, UTF_8))
                    .submit(() -> talk(1))
                    .join();
            assertThat(heard.toString(UTF_8).lines()).containsExactly("out 1", "err 1");
        }
    }

    private static int talk(int n) {
        System.out.println("out " + n);
        System.err.println("err " + n);
        return 2 / (2 - n);
    }

    private static Attachment attachNoise(int size) throws Exception {
        return TaskContext.current().attach(new ByteArrayInputStream(noise(size)));
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(size).nextBytes(bytes);
        return bytes;
    }

    private static void assertWhole(Job<Attachment> job) throws IOException {
        List<Attachment> attachments = job.await();
        assertThat(attachments).extracting(each -> (int) each.size()).isEqualTo(SIZES);
        for (Attachment attachment : attachments) {
            try (InputStream in = job.open(attachment)) {
                assertThat(Arrays.mismatch(in.readAllBytes(), noise((int) attachment.size())))
                        .isEqualTo(-1);
            }
        }
    }
}
