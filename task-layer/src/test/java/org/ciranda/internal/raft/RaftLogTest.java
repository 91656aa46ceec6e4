package org.ciranda.internal.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.comm.testing.VirtualNetwork;
import org.ciranda.internal.raft.LogRecord.Entry;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Budgets;
import org.ciranda.internal.storage.FrameFile;
import org.ciranda.internal.storage.MemoryStorage;
import org.junit.jupiter.api.Test;

class RaftLogTest {

    private final VirtualNetwork network = new VirtualNetwork(1);
    private final Loop loop = network.start("a").loop();
    private final MemoryStorage disk = new MemoryStorage();
    private final Budgets budgets = Budgets.of(Long.MAX_VALUE, 1 << 30);

    @Property(seed = "1", tries = 15)
    void aLogThatIsRewrittenAndReloadedAnywhereGivesItsLatestEntries(@ForAll long seed) {
        disk.names().forEach(disk::delete);
        RandomGenerator random = new SplittableRandom(seed);
        List<Entry> expected = new ArrayList<>();
        RaftLog log = open();
        long term = 1;
        for (int step = 0; step < 600; step++) {
            if (random.nextInt(40) == 0 && expected.size() > 1) {
                expected.subList(Math.max(1, expected.size() - random.nextInt(30)), expected.size())
                        .clear();
                term++;
            }
            expected.add(new Entry(expected.size() + 1, term, List.of(), Bytes.wrap(new byte[random.nextInt(20_000)])));
            log.write(expected.get(expected.size() - 1));
            if (random.nextInt(50) == 0) {
                network.run(Duration.ofMillis(random.nextInt(1, 6_000)));
                int from = 1 + random.nextInt(expected.size());
                assertThat(readAll(log, from)).isEqualTo(expected.subList(from - 1, expected.size()));
                log.close();
                log = open();
            }
        }
        network.run(Duration.ofSeconds(10));

        assertThat(readAll(open(), 1)).isEqualTo(expected);
        assertThat(disk.size("log.index")).isPositive();
    }

    @Test
    void theIndexOfAHugeLogStaysSmall() {
        LogIndex index = new LogIndex();
        for (long entry = 1; entry <= 1_000_000; entry++) {
            index.add(new Entry(entry, 1, List.of(), Bytes.EMPTY), 100_000);
        }

        assertThat(index.save(0).marks()).hasSizeBetween(LogIndex.MAX_MARKS / 4, LogIndex.MAX_MARKS);
        assertThat(index.offsetBefore(500_000)).isBetween(499_000L * 100_000, 500_000L * 100_000);
    }

    @Test
    void anIdleLogGivesItsCacheBack() {
        open().write(new Entry(1, 1, List.of(), Bytes.wrap(new byte[1 << 20])));
        budgets.memory().use(budgets.memory().limit() - 1);
        assertThat(budgets.memory().isCacheTooLarge()).isTrue();
        budgets.memory().use(-budgets.memory().limit() / 2);
        network.run(Duration.ofSeconds(5));

        budgets.memory().use(budgets.memory().limit() / 2);
        assertThat(budgets.memory().isCacheTooLarge()).isFalse();
    }

    private RaftLog open() {
        RaftLog log = new RaftLog(
                new LogFiles(disk, "log", new FrameFile(disk, "log", RaftCluster.FORMAT)),
                new RaftLog.Services(loop, BlockingIo.to(loop, loop), budgets),
                RaftLogTest::fail);
        if (disk.size("log") > 0) {
            log.load(() -> {}, RaftLogTest::fail);
            network.run(Duration.ofMillis(1));
        }
        return log;
    }

    private List<Entry> readAll(RaftLog log, long from) {
        List<Entry> entries = new ArrayList<>();
        while (from + entries.size() <= log.lastIndex()) {
            int before = entries.size();
            log.read(from + before, log.lastIndex(), entries::addAll, RaftLogTest::fail);
            network.run(Duration.ofMillis(1));
            assertThat(entries).hasSizeGreaterThan(before);
        }
        return entries;
    }

    private static void fail(IOException e) {
        throw new UncheckedIOException(e);
    }
}
