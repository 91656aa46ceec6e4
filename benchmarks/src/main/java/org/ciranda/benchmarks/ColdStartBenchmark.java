package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.ciranda.benchmarks.member.MeasuredProcess;
import org.ciranda.benchmarks.member.SystemUnderTest;

/** From starting a JVM to the first result of a grid that is that JVM alone. */
final class ColdStartBenchmark implements Benchmark {
    private static final int STARTS = 3;

    private final BenchmarkLength length;
    private final MarkdownReport report = new MarkdownReport("First result from a cold JVM", "", "seconds");
    private final Map<SystemUnderTest, Double> medians = new EnumMap<>(SystemUnderTest.class);

    ColdStartBenchmark(BenchmarkLength length) {
        this.length = length;
    }

    @Override
    public ClusterLayout layout() {
        return ClusterLayout.NONE;
    }

    @Override
    public List<SystemUnderTest> systems() {
        return List.of(SystemUnderTest.CIRANDA, SystemUnderTest.HAZELCAST, SystemUnderTest.IGNITE);
    }

    @Override
    public void measure(BenchmarkCluster cluster) throws IOException, InterruptedException {
        Measurements seconds = new Measurements(new ArrayList<>());
        for (int round = 0; round < length.scaled(STARTS); round++) {
            long start = System.nanoTime();
            ChildProcess alone = cluster.startStandalone();
            alone.await(MeasuredProcess.ANSWER);
            alone.ask("first");
            seconds.values().add((System.nanoTime() - start) / 1e9);
            cluster.reset();
        }
        report.row(cluster.system, seconds);
        medians.put(cluster.system, seconds.median());
    }

    @Override
    public MarkdownReport report() {
        Benchmark.overHazelcast(medians).ifPresent(ratio -> report.under("÷ Hazelcast's", ratio, 0.5));
        return report;
    }
}
