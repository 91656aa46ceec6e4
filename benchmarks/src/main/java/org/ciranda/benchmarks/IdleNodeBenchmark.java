package org.ciranda.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.ciranda.benchmarks.member.SystemUnderTest;

/** The memory and CPU of a node that has joined another, and has run nothing. */
final class IdleNodeBenchmark implements Benchmark {
    private static final int SETTLE_MILLIS = 4_000;
    private static final int WATCH_MILLIS = 8_000;

    private final BenchmarkLength length;
    private final MarkdownReport report = new MarkdownReport("An idle node", "", "resident memory, MB", "% of a core");
    private final Map<SystemUnderTest, Double> megabytes = new EnumMap<>(SystemUnderTest.class);

    IdleNodeBenchmark(BenchmarkLength length) {
        this.length = length;
    }

    @Override
    public ClusterLayout layout() {
        return ClusterLayout.ONE_AND_SUBMITTER;
    }

    @Override
    public List<SystemUnderTest> systems() {
        return List.of(SystemUnderTest.CIRANDA, SystemUnderTest.HAZELCAST, SystemUnderTest.IGNITE);
    }

    @Override
    public void measure(BenchmarkCluster cluster) throws IOException, InterruptedException {
        cluster.submitter();
        ChildProcess node = cluster.nodes().get(0);
        Thread.sleep(length.scaled(SETTLE_MILLIS));
        Duration before = node.cpu();
        Thread.sleep(length.scaled(WATCH_MILLIS));
        double percent = 100.0 * node.cpu().minus(before).toMillis() / length.scaled(WATCH_MILLIS);
        double resident = node.residentMegabytes();
        report.row(cluster.system, resident, percent);
        megabytes.put(cluster.system, resident);
        if (cluster.system == SystemUnderTest.CIRANDA) {
            report.under("% of a core", percent, 1);
        }
    }

    @Override
    public MarkdownReport report() {
        Benchmark.overHazelcast(megabytes).ifPresent(ratio -> report.under("memory ÷ Hazelcast's", ratio, 1));
        return report;
    }
}
