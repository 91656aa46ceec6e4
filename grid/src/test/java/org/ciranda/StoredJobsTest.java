package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What durable jobs leave on a real node's disk. */
@Timeout(120)
class StoredJobsTest {
    @TempDir
    Path folder;

    private Lab lab;

    @BeforeEach
    void open() throws IOException {
        lab = new Lab(folder.resolve("home"));
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void aDamagedLogStopsItsOwnJobUntilThatIsForgotten() throws Exception {
        Grid node = lab.node(0);
        String damaged = detach(node);
        String whole = detach(node);
        node.close();
        Path log = files(damaged + ".log").get(0);
        flipAByteOf(log);

        lab.node(1);
        Grid client = lab.client();

        assertThat(client.<Integer>attach(whole).await()).hasSize(1_000);
        assertThat(client.status(damaged).stranded()).isTrue();
        assertThat(client.status(damaged).note()).contains("its log is damaged");
        client.forget(damaged);
        assertThat(client.jobs()).extracting(JobInfo::id).containsExactly(whole);
        // The holder answers before its disk has caught up.
        Lab.until(() -> Files.notExists(log));
    }

    @Test
    void aNodeWithADamagedKeyAndDamagedCodeStartsAndWorks() throws Exception {
        Grid node = lab.node(1);
        node.attach(detach(node)).await();
        node.close();
        assertThat(files("/blobs/")).isNotEmpty();
        for (Path chunk : files("/blobs/")) {
            flipAByteOf(chunk);
        }
        Path key = files("node.key").get(0);
        flipAByteOf(key);

        lab.node(1);
        Grid client = lab.client();

        assertThat(client.<Integer>attach(detach(client)).await()).hasSize(1_000);
        assertThat(key.resolveSibling("node.key.damaged")).isRegularFile();
    }

    @Test
    void aRunningJobIsNotForgotten() {
        Grid node = lab.node(0);
        String id = detach(node);

        assertThatThrownBy(() -> node.forget(id)).hasMessageContaining("cancel it first");
        assertThat(node.jobs()).hasSize(1);
    }

    @Test
    @SuppressWarnings("StreamToIterable") // A job reads its inputs once.
    void largeLazyInputsAreNotStoredFarAheadOfTheirOutcomes() throws Exception {
        lab.node(0);
        Grid client = lab.client();
        AtomicInteger read = new AtomicInteger();
        Iterable<byte[]> inputs = Stream.generate(() -> {
            read.incrementAndGet();
            return new byte[8 << 20];
        })::iterator;

        Job<Integer> job = client.job("endless").code(getClass()).map(inputs, input -> input.length);
        Lab.until(() -> job.progress().tasks() >= 16 && client.status(job.id()).tasks() >= 16);

        assertThat(read).as("128 MB, and the input in hand").hasValueLessThanOrEqualTo(17);
    }

    private String detach(Grid grid) {
        return grid.job("stored")
                .code(getClass())
                .detached()
                .map(IntStream.range(0, 1_000).boxed().toList(), n -> -n)
                .id();
    }

    private List<Path> files(String part) throws IOException {
        try (Stream<Path> files = Files.walk(lab.home)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().contains(part))
                    .toList();
        }
    }

    private static void flipAByteOf(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
    }
}
