package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.ciranda.benchmarks.member.Contender;

/** One remote task at a time, from a submitter that has no slots. */
final class RoundTrip implements Workload {
    private static final double ROUND_SECONDS = 0.5;

    private final Effort effort;
    private final Table table = new Table("One remote task's round trip", "", "p50, µs", "p99, µs");
    private final Map<Contender, Double> medians = new EnumMap<>(Contender.class);

    RoundTrip(Effort effort) {
        this.effort = effort;
    }

    @Override
    public Layout layout() {
        return Layout.ONE_AND_SUBMITTER;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(Contender.CIRANDA, Contender.HAZELCAST, Contender.IGNITE);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        Child submitter = cluster.submitter();
        // Two processes have half as much to compile as four.
        submitter.ask("round-trips", effort.warmUp() / 2);
        Sample p50 = new Sample(new ArrayList<>());
        Sample p99 = new Sample(new ArrayList<>());
        for (int round = 0; round < effort.rounds(); round++) {
            double[] micros = submitter.ask("round-trips", ROUND_SECONDS);
            p50.values().add(micros[0]);
            p99.values().add(micros[1]);
        }
        table.row(cluster.contender, p50, p99);
        medians.put(cluster.contender, p50.median());
    }

    @Override
    public Table table() {
        Workload.overHazelcast(medians).ifPresent(ratio -> table.atMost("p50 ÷ Hazelcast's", ratio, 1.5));
        return table;
    }
}
