package org.ciranda.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.benchmarks.member.Bag;
import org.ciranda.benchmarks.member.Contender;

/** Tasks of uneven length on nodes of uneven speed, against the best that any schedule could do. */
final class UnevenBag implements Workload {
    private static final int CANCELLING_MILLIS = 500;

    private final Effort effort;
    private final Table table = new Table(
            "The uneven bag, 8 nodes", "", "seeds", "makespan ÷ bound, mean", "median (range)", "extra work, %");

    UnevenBag(Effort effort) {
        this.effort = effort;
    }

    @Override
    public Layout layout() {
        return Layout.EIGHT_AND_SUBMITTER;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(Contender.CIRANDA, Contender.HAZELCAST, Contender.IGNITE, Contender.IGNITE_STEALING);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        Child submitter = Bags.ready(cluster);
        Path log = Bags.log(cluster);
        double speed =
                Layout.SLOWNESS.stream().mapToDouble(slowness -> 1.0 / slowness).sum();
        int seeds = effort.scaled(seeds(cluster.contender));
        Sample ratios = new Sample(new ArrayList<>());
        double needed = 0;
        for (int seed = 1; seed <= seeds; seed++) {
            Bag bag = new Bag(seed, effort.scaled(Bags.TASKS), true, log.toString());
            ratios.values().add(Bags.seconds(submitter, bag) / Math.max(bag.work() / speed, bag.longest()));
            needed += bag.work();
        }
        // The last bag's cancelled copies have yet to say what they did.
        Thread.sleep(CANCELLING_MILLIS);
        double done = Files.readAllLines(log).stream()
                .mapToDouble(Double::parseDouble)
                .sum();
        double extra = Math.round(10_000 * (done / needed - 1)) / 100.0;
        table.row(cluster.contender, seeds, ratios.mean(), ratios, extra);
        if (cluster.contender == Contender.CIRANDA) {
            table.atMost("makespan ÷ bound, mean", ratios.mean(), 1.12);
            table.atMost("extra work, %", extra, 5);
        }
    }

    /** A seed takes about 25 s without stealing. */
    private static int seeds(Contender contender) {
        return switch (contender) {
            case CIRANDA -> 20;
            case IGNITE_STEALING -> 3;
            default -> 1;
        };
    }

    @Override
    public Table table() {
        return table;
    }
}
