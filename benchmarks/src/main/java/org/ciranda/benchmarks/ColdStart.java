package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.ciranda.benchmarks.member.Contender;
import org.ciranda.benchmarks.member.Member;

/** From starting a JVM to the first result of a grid that is that JVM alone. */
final class ColdStart implements Workload {
    private static final int STARTS = 3;

    private final Effort effort;
    private final Table table = new Table("First result from a cold JVM", "", "seconds");
    private final Map<Contender, Double> medians = new EnumMap<>(Contender.class);

    ColdStart(Effort effort) {
        this.effort = effort;
    }

    @Override
    public Layout layout() {
        return Layout.NONE;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(Contender.CIRANDA, Contender.HAZELCAST, Contender.IGNITE);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        Sample seconds = new Sample(new ArrayList<>());
        for (int round = 0; round < effort.scaled(STARTS); round++) {
            long start = System.nanoTime();
            Child alone = cluster.alone();
            alone.await(Member.ANSWER);
            alone.ask("first");
            seconds.values().add((System.nanoTime() - start) / 1e9);
            cluster.reset();
        }
        table.row(cluster.contender, seconds);
        medians.put(cluster.contender, seconds.median());
    }

    @Override
    public Table table() {
        Workload.overHazelcast(medians).ifPresent(ratio -> table.under("÷ Hazelcast's", ratio, 0.5));
        return table;
    }
}
