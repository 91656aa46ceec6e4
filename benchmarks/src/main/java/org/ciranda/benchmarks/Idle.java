package org.ciranda.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.ciranda.benchmarks.member.Contender;

/** The memory and CPU of a node that has joined another, and has run nothing. */
final class Idle implements Workload {
    private static final int SETTLE_MILLIS = 4_000;
    private static final int WATCH_MILLIS = 8_000;

    private final Effort effort;
    private final Table table = new Table("An idle node", "", "resident memory, MB", "% of a core");
    private final Map<Contender, Double> megabytes = new EnumMap<>(Contender.class);

    Idle(Effort effort) {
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
        cluster.submitter();
        Child node = cluster.nodes().get(0);
        Thread.sleep(effort.scaled(SETTLE_MILLIS));
        Duration before = node.cpu();
        Thread.sleep(effort.scaled(WATCH_MILLIS));
        double percent = 100.0 * node.cpu().minus(before).toMillis() / effort.scaled(WATCH_MILLIS);
        double resident = node.residentMegabytes();
        table.row(cluster.contender, resident, percent);
        megabytes.put(cluster.contender, resident);
        if (cluster.contender == Contender.CIRANDA) {
            table.under("% of a core", percent, 1);
        }
    }

    @Override
    public Table table() {
        Workload.overHazelcast(megabytes).ifPresent(ratio -> table.under("memory ÷ Hazelcast's", ratio, 1));
        return table;
    }
}
