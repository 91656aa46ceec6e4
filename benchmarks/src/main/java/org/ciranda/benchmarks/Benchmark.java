package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.benchmarks.member.SystemUnderTest;

/** One kind of work. It is measured on each system in turn, and then gives its report. */
interface Benchmark {
    ClusterLayout layout();

    List<SystemUnderTest> systems();

    void measure(BenchmarkCluster cluster) throws IOException, InterruptedException;

    MarkdownReport report();

    /** Ciranda's figure ÷ Hazelcast's, if both were measured. */
    static Optional<Double> overHazelcast(Map<SystemUnderTest, Double> figures) {
        Double ours = figures.get(SystemUnderTest.CIRANDA);
        Double theirs = figures.get(SystemUnderTest.HAZELCAST);
        return ours == null || theirs == null ? Optional.empty() : Optional.of(ours / theirs);
    }
}
