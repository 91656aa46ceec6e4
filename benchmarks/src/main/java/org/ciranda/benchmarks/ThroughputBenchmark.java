package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.benchmarks.member.SystemUnderTest;
import org.ciranda.benchmarks.member.SystemUnderTest.Product;
import org.jspecify.annotations.Nullable;

/** No-op tasks a second, on four nodes. */
final class ThroughputBenchmark implements Benchmark {
    enum Kind {
        MAP("`map` of no-op tasks", "map", "the best peer", 3),
        FUTURES("One future for each task", "futures", "Hazelcast", 1),
        DURABLE("A durable `map`", "map", "Hazelcast", 20);

        private final String title;
        private final String command;
        private final String baseline;
        private final double target;

        Kind(String title, String command, String baseline, double target) {
            this.title = title;
            this.command = command;
            this.baseline = baseline;
            this.target = target;
        }
    }

    private final Kind kind;
    private final BenchmarkLength length;
    private final Map<SystemUnderTest, Measurements> rates = new EnumMap<>(SystemUnderTest.class);
    private @Nullable Measurements lambdas;

    ThroughputBenchmark(Kind kind, BenchmarkLength length) {
        this.kind = kind;
        this.length = length;
    }

    @Override
    public ClusterLayout layout() {
        return kind == Kind.DURABLE ? ClusterLayout.FOUR_AND_SUBMITTER : ClusterLayout.FOUR;
    }

    @Override
    public List<SystemUnderTest> systems() {
        return kind == Kind.DURABLE
                ? List.of(SystemUnderTest.CIRANDA_DURABLE, SystemUnderTest.HAZELCAST_DURABLE)
                : List.of(SystemUnderTest.CIRANDA, SystemUnderTest.HAZELCAST, SystemUnderTest.IGNITE);
    }

    @Override
    public void measure(BenchmarkCluster cluster) throws IOException, InterruptedException {
        rates.put(cluster.system, rates(cluster, kind.command));
        if (kind == Kind.FUTURES && cluster.system == SystemUnderTest.CIRANDA) {
            lambdas = rates(cluster, "lambdas");
        }
    }

    private Measurements rates(BenchmarkCluster cluster, String command) throws IOException, InterruptedException {
        double warmUp = cluster.wasWarm() ? length.shortWarmUp() : length.warmUp();
        return Measurements.of(cluster.submitter().ask(command, warmUp, length.rounds()));
    }

    @Override
    public MarkdownReport report() {
        Optional<Double> baseline = rates.entrySet().stream()
                .filter(entry -> isBaseline(entry.getKey().product))
                .map(entry -> entry.getValue().median())
                .max(Double::compare);
        MarkdownReport report =
                new MarkdownReport(kind.title + ", 4 nodes", "", "tasks a second", "÷ " + kind.baseline);
        rates.forEach((system, rate) -> {
            report.row(system, rate, ratio(rate, baseline));
            if (system.product == Product.CIRANDA) {
                baseline.ifPresent(peer -> report.atLeast("÷ " + kind.baseline, rate.median() / peer, kind.target));
                if (lambdas != null) {
                    report.row("Ciranda, `submit` of a lambda", lambdas, ratio(lambdas, baseline));
                }
            }
        });
        return report;
    }

    private boolean isBaseline(Product product) {
        return kind == Kind.MAP ? product != Product.CIRANDA : product == Product.HAZELCAST;
    }

    private static String ratio(Measurements rate, Optional<Double> baseline) {
        return baseline.map(peer -> Measurements.format(rate.median() / peer)).orElse("");
    }
}
