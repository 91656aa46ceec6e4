package org.ciranda.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.ciranda.benchmarks.member.Bag;

/** Runs bags of sleeping tasks. */
final class Bags {
    static final int TASKS = 270;
    private static final int PATIENCE_SECONDS = 100;

    private Bags() {}

    /** The submitter, once every node has run tasks: worker processes have started, and links are open. */
    static Child ready(Cluster cluster) throws IOException, InterruptedException {
        Child submitter = cluster.submitter();
        submitter.ask("map", 0, 1);
        seconds(submitter, new Bag(0, 24, false, log(cluster).toString()));
        return submitter;
    }

    static Path log(Cluster cluster) throws IOException {
        return Files.createTempFile(cluster.folder, "attempts-", ".txt");
    }

    /** The makespan of a bag that nothing disturbs. */
    static double seconds(Child submitter, Bag bag) throws IOException, InterruptedException {
        submitter.ask("start", bag.words());
        double[] end = submitter.ask("finish", PATIENCE_SECONDS);
        if (end.length == 0 || end[1] > 0) {
            throw new IOException(end.length == 0 ? "a bag did not end" : "a bag lost tasks without a fault");
        }
        return end[0];
    }
}
