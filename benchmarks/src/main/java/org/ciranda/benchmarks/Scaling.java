package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.benchmarks.member.Contender;

/** What ten times the tasks cost a streamed job, in time and in the submitter's heap. */
final class Scaling implements Workload {
    private static final int TASKS = 100_000;
    private static final int FACTOR = 10;

    private final Effort effort;
    private final Table table =
            new Table("Ten times the tasks, streamed, 4 nodes", "tasks", "seconds", "submitter's live heap, MB");

    Scaling(Effort effort) {
        this.effort = effort;
    }

    @Override
    public Layout layout() {
        return Layout.FOUR;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(Contender.CIRANDA);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        Child submitter = cluster.submitter();
        if (!cluster.wasWarm()) {
            submitter.ask("map", effort.warmUp(), 0);
        }
        int few = effort.scaled(TASKS);
        int many = few * FACTOR;
        submitter.ask("stream", many);
        Sample small = new Sample(new ArrayList<>());
        Sample large = new Sample(new ArrayList<>());
        for (int round = 0; round < effort.rounds(); round++) {
            small.values().add(submitter.ask("stream", few)[0]);
            large.values().add(submitter.ask("stream", many)[0]);
        }
        double smallHeap = submitter.ask("heap", few)[0] / (1 << 20);
        double largeHeap = submitter.ask("heap", many)[0] / (1 << 20);
        table.row((double) few, small, smallHeap);
        table.row((double) many, large, largeHeap);
        table.atMost("time, large ÷ small", large.median() / small.median(), 11);
        table.atMost("heap, large ÷ small", largeHeap / smallHeap, 1);
    }

    @Override
    public Table table() {
        return table;
    }
}
