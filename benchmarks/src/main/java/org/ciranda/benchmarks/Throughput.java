package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.benchmarks.member.Contender;
import org.ciranda.benchmarks.member.Contender.Product;
import org.jspecify.annotations.Nullable;

/** No-op tasks a second, on four nodes. */
final class Throughput implements Workload {
    enum Kind {
        MAP("`map` of no-op tasks", "map", "the best peer", 3),
        FUTURES("One future for each task", "futures", "Hazelcast", 1),
        DURABLE("A durable `map`", "map", "Hazelcast", 20);

        private final String title;
        private final String command;
        private final String rival;
        private final double target;

        Kind(String title, String command, String rival, double target) {
            this.title = title;
            this.command = command;
            this.rival = rival;
            this.target = target;
        }
    }

    private final Kind kind;
    private final Effort effort;
    private final Map<Contender, Sample> rates = new EnumMap<>(Contender.class);
    private @Nullable Sample lambdas;

    Throughput(Kind kind, Effort effort) {
        this.kind = kind;
        this.effort = effort;
    }

    @Override
    public Layout layout() {
        return kind == Kind.DURABLE ? Layout.FOUR_AND_SUBMITTER : Layout.FOUR;
    }

    @Override
    public List<Contender> contenders() {
        return kind == Kind.DURABLE
                ? List.of(Contender.CIRANDA_DURABLE, Contender.HAZELCAST_DURABLE)
                : List.of(Contender.CIRANDA, Contender.HAZELCAST, Contender.IGNITE);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        rates.put(cluster.contender, rates(cluster, kind.command));
        if (kind == Kind.FUTURES && cluster.contender == Contender.CIRANDA) {
            lambdas = rates(cluster, "lambdas");
        }
    }

    private Sample rates(Cluster cluster, String command) throws IOException, InterruptedException {
        double warmUp = cluster.wasWarm() ? effort.shortWarmUp() : effort.warmUp();
        return Sample.of(cluster.submitter().ask(command, warmUp, effort.rounds()));
    }

    @Override
    public Table table() {
        Optional<Double> rival = rates.entrySet().stream()
                .filter(entry -> isRival(entry.getKey().product))
                .map(entry -> entry.getValue().median())
                .max(Double::compare);
        Table table = new Table(kind.title + ", 4 nodes", "", "tasks a second", "÷ " + kind.rival);
        rates.forEach((contender, rate) -> {
            table.row(contender, rate, ratio(rate, rival));
            if (contender.product == Product.CIRANDA) {
                rival.ifPresent(peer -> table.atLeast("÷ " + kind.rival, rate.median() / peer, kind.target));
                if (lambdas != null) {
                    table.row("Ciranda, `submit` of a lambda", lambdas, ratio(lambdas, rival));
                }
            }
        });
        return table;
    }

    private boolean isRival(Product product) {
        return kind == Kind.MAP ? product != Product.CIRANDA : product == Product.HAZELCAST;
    }

    private static String ratio(Sample rate, Optional<Double> rival) {
        return rival.map(peer -> Sample.format(rate.median() / peer)).orElse("");
    }
}
