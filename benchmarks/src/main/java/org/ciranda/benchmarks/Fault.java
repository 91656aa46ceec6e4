package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.benchmarks.member.Bag;
import org.ciranda.benchmarks.member.Contender;
import org.ciranda.benchmarks.member.Contender.Product;

/** A bag on eight equal nodes, some of which freeze or die in mid-job. */
final class Fault implements Workload {
    enum Kind {
        FREEZE("One of 8 nodes frozen", 1),
        CRASH("Two of 8 nodes killed", 2);

        private final String title;
        private final int victims;

        Kind(String title, int victims) {
            this.title = title;
            this.victims = victims;
        }
    }

    private static final int SEED = 1;
    private static final int STRIKE_MILLIS = 1_000;

    private final Kind kind;
    private final Effort effort;
    private final Table table;

    Fault(Kind kind, Effort effort) {
        this.kind = kind;
        this.effort = effort;
        table = new Table(kind.title, "", "undisturbed, s", "with the fault, s", "÷ bound", "tasks lost");
    }

    @Override
    public Layout layout() {
        return Layout.EIGHT_AND_SUBMITTER;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(
                Contender.CIRANDA,
                Contender.CIRANDA_DURABLE,
                kind == Kind.CRASH ? Contender.HAZELCAST_DURABLE : Contender.HAZELCAST,
                Contender.IGNITE);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        Bag bag = new Bag(SEED, Bags.TASKS, false, Bags.log(cluster).toString());
        double undisturbed = Bags.seconds(Bags.ready(cluster), bag);
        boolean durable = cluster.contender == Contender.CIRANDA_DURABLE;
        if (durable && kind == Kind.FREEZE) {
            strike(cluster, bag, undisturbed, false);
        }
        strike(cluster, bag, undisturbed, durable);
    }

    private void strike(Cluster cluster, Bag bag, double undisturbed, boolean atKeeper)
            throws IOException, InterruptedException {
        Child submitter = Bags.ready(cluster);
        long start = System.nanoTime();
        submitter.ask("start", bag.words());
        Thread.sleep(STRIKE_MILLIS);
        List<Child> victims = victims(cluster, submitter, atKeeper);
        for (Child victim : victims) {
            if (kind == Kind.FREEZE) {
                victim.freeze();
            } else {
                victim.kill();
            }
        }
        double struck = (System.nanoTime() - start) / 1e9;
        double[] end = submitter.ask("finish", effort.timeout());
        victims.forEach(cluster::kill);

        String name = cluster.contender + (atKeeper ? ", keeper hit" : "");
        if (end.length == 0) {
            table.row(name, undisturbed, "over " + (int) (struck + effort.timeout()), "", "");
            if (cluster.contender.product == Product.CIRANDA) {
                table.missed(name);
            }
            cluster.reset();
            return;
        }
        double rest = bag.work() - kind.victims * struck;
        double overBound = end[0] / Math.max(rest / (layout().workers - kind.victims), bag.longest());
        table.row(name, undisturbed, end[0], overBound, end[1]);
        if (cluster.contender.product != Product.CIRANDA) {
            return;
        }
        if (kind == Kind.CRASH) {
            table.atMost(name + ": tasks lost", end[1], 0);
        } else if (cluster.contender == Contender.CIRANDA) {
            table.atMost(name + ": ÷ bound", overBound, 1.3);
        } else {
            table.atMost(name + ": delay, s", end[0] - undisturbed, 10);
        }
    }

    /** The submitter is never one, and it keeps a transient job. */
    private List<Child> victims(Cluster cluster, Child submitter, boolean atKeeper)
            throws IOException, InterruptedException {
        int keeper =
                cluster.contender == Contender.CIRANDA_DURABLE ? (int) submitter.ask("keeper")[0] : submitter.port;
        List<Child> victims = new ArrayList<>();
        cluster.nodes().stream().filter(node -> atKeeper && node.port == keeper).forEach(victims::add);
        cluster.nodes().stream().filter(node -> node.port != keeper).forEach(victims::add);
        return victims.subList(0, kind.victims);
    }

    @Override
    public Table table() {
        return table;
    }
}
