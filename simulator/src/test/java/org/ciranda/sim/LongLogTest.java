package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.ciranda.event.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long log has an index and snapshots, so that nobody has to read all of it. */
class LongLogTest {

    private static final int TASKS = 1_500;
    private static final long LOG_BYTES = TASKS * 20_000L;

    private final SimGrid grid = new SimGrid(1);

    @Test
    void aSmallJobHasNoIndexAndNoSnapshot() {
        SimJob job = grid.settled(3)
                .job(SimTask.bag(30, ofSeconds(1)))
                .submit(grid.client("laptop"))
                .await();
        grid.run(ofSeconds(10));

        assertThat(grid.node("n0").disk().list("jobs"))
                .containsExactly(job.spec().id() + ".end", job.spec().id() + ".log");
    }

    @Test
    void aNewKeeperGoesOnLongBeforeItCouldHaveReadTheLog() {
        SimJob job = nearlyDone(3);
        SimNode first = job.keeper();
        grid.nodes().forEach(node -> node.disk().bandwidth(LOG_BYTES / 30));
        int before = job.delivered().size();

        first.kill();
        grid.run(ofSeconds(15));

        assertThat(job.delivered()).hasSizeGreaterThan(before + 3);
        assertThat(job.await().verify().keeper()).isNotSameAs(first);
        assertThat(job.starts()).isLessThan(TASKS + 10);
    }

    @Test
    void aNewKeepersListenersStillReceiveTheWholeJob() {
        grid.recordEvents();
        SimJob job = nearlyDone(3);

        job.keeper().kill();
        job.await();
        grid.run(ofSeconds(5));

        assertThat(job.keeper().events().stream()
                        .filter(Event.TaskEnded.class::isInstance)
                        .map(event -> ((Event.TaskEnded) event).task()))
                .doesNotHaveDuplicates()
                .hasSize(TASKS);
    }

    @Test
    void aNodeStartsWithoutReadingItsLongLog() {
        SimJob job = nearlyDone(1);
        long before = bytesRead();

        grid.node("n0").kill();
        grid.node("n0").start(grid.invite(), true);
        grid.simulation().runUntil(grid.node("n0")::isOnRing, ofSeconds(10));

        assertThat(bytesRead() - before).isPositive().isLessThan(LOG_BYTES / 100);
        job.await().verify();
    }

    @Test
    void attachingToAFinishedJobReadsItsLogOnce() {
        SimJob job = nearlyDone(1).await();
        grid.run(ofSeconds(5));
        long before = bytesRead();

        restart(grid.node("n0"));
        job.attach(grid.client("desk")).await().verify();

        assertThat(bytesRead() - before).isLessThan(grid.node("n0").disk().size(file(job, "log")) * 11 / 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"index", "snapshot"})
    void aDamagedSideFileIsMadeAgain(String kind) throws IOException {
        SimJob job = nearlyDone(1);
        SimNode node = grid.node("n0");
        assertThat(node.disk().size(file(job, kind))).isPositive();
        node.disk().replace(file(job, kind), new byte[30]);

        restart(node);
        grid.run(ofSeconds(4));

        assertThat(node.disk().read(file(job, kind))).isNotEqualTo(new byte[30]).isNotEmpty();
        job.await().verify();
    }

    @Test
    void damageThatAStartSkipsIsFoundByAReaderAndMendedFromTheOthers() throws IOException {
        SimJob job = nearlyDone(3);
        SimNode damaged = job.keeper();
        damaged.disk().overwrite(file(job, "log"), 2_000_000, new byte[] {1, 2, 3});

        SimJob reader = job.attach(grid.client("desk"));
        reader.await().verify();
        grid.run(ofSeconds(30));

        assertThat(reader.delivered()).isEqualTo(job.await().delivered());
        assertThat(grid.ring()).allMatch(SimNode::isIdle);
    }

    @Test
    void damageThatAStartSkipsStopsASoleHoldersJobOnceItIsRead() throws IOException {
        SimJob job = nearlyDone(1);
        grid.node("n0").disk().overwrite(file(job, "log"), 2_000_000, new byte[] {1, 2, 3});
        restart(grid.node("n0"));

        SimJob reader = job.attach(grid.client("desk"));
        grid.run(ofSeconds(30));

        assertThat(reader.waiting()).startsWith("its log is damaged on node");
    }

    @Test
    void aDamagedCopyOfAnEndedJobIsCopiedAgain() throws IOException {
        SimJob job = nearlyDone(3).await();
        grid.run(ofSeconds(5));
        SimClient desk = grid.client("desk");
        SimNode damaged =
                grid.node(job.find(desk).orElseThrow().holdings().get(0).node().address());
        grid.nodes().stream().filter(node -> node != damaged).forEach(SimNode::freeze);
        damaged.disk().overwrite(file(job, "log"), 2_000_000, new byte[] {1, 2, 3});
        SimJob first = job.attach(damaged);
        grid.run(ofSeconds(1));
        assertThat(job.find(damaged).orElseThrow().whyNoResults()).contains("damaged");

        grid.nodes().forEach(SimNode::thaw);
        first.await().verify();
        grid.run(ofSeconds(30));
        grid.nodes().stream().filter(node -> node != damaged).forEach(SimNode::kill);
        grid.run(ofSeconds(30));

        assertThat(job.attach(damaged).await().delivered()).isEqualTo(job.delivered());
    }

    /** With about fifteen seconds to go. */
    private SimJob nearlyDone(int nodes) {
        List<SimTask> tasks = SimTask.bag(TASKS, ofMillis(200L * nodes)).stream()
                .map(task -> task.padded((int) (LOG_BYTES / TASKS)))
                .toList();
        SimJob job = grid.settled(nodes).job(tasks).submit(grid.client("laptop"));
        grid.simulation().runUntil(() -> job.delivered().size() >= TASKS - 75, Duration.ofHours(1));
        return job;
    }

    private void restart(SimNode node) {
        node.kill();
        node.start(grid.invite(), true);
        grid.run(ofSeconds(2));
    }

    private long bytesRead() {
        return grid.nodes().stream().mapToLong(node -> node.disk().bytesRead()).sum();
    }

    private static String file(SimJob job, String kind) {
        return "jobs/" + job.spec().id() + "." + kind;
    }
}
