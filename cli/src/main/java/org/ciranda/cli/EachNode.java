package org.ciranda.cli;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.ciranda.Job;
import org.ciranda.JobBuilder;
import org.ciranda.Node;
import org.ciranda.cli.run.OutFolder;
import org.ciranda.cli.run.Result;
import org.ciranda.cli.run.Row;
import org.jspecify.annotations.Nullable;

/** Runs a command once on each of some nodes, as a job for each. A node that cannot run it has a row that fails. */
record EachNode(List<Node> nodes, @Nullable OutFolder folder) {
    /** Longer than it takes to elect a keeper. */
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final int POLL_MILLIS = 20;

    private static final Pattern OTHER_NODES = Pattern.compile(", \\d+ without the label node=\\w+");

    private record Visit(Row row, Job<Result> job, Stopwatch waited) {}

    void run(Supplier<JobBuilder> builders, RunJobs jobs, Collector collector)
            throws IOException, InterruptedException {
        if (nodes.isEmpty()) {
            throw Exit.failed("No node can run the command: see \"ciranda nodes\"");
        }
        List<Row> rows = new ArrayList<>();
        for (Node node : nodes) {
            rows.add(new Row(rows.size() + 1, node.id(), List.of("address"), List.of(node.address())));
        }
        if (folder != null) {
            var unused = folder.plan(rows);
        }
        List<Visit> visits = new ArrayList<>();
        for (Row row : rows) {
            Job<Result> job = jobs.start(builders.get().requireNode(row.key()), List.of(row));
            visits.add(new Visit(row, job, Stopwatch.createStarted()));
        }
        while (!visits.isEmpty()) {
            Thread.sleep(POLL_MILLIS);
            for (Visit visit : List.copyOf(visits)) {
                if (hasEnded(visit, collector)) {
                    visits.remove(visit);
                }
            }
        }
    }

    private static boolean hasEnded(Visit visit, Collector collector) throws IOException {
        String waiting = visit.job.progress().waiting();
        if (visit.job.isDone()) {
            collector.take(visit.job, visit.job.outcomes().get(0), visit.row);
            collector.count(visit.job);
            return true;
        } else if (waiting.isEmpty()) {
            visit.waited.reset().start();
        } else if (visit.waited.elapsed().compareTo(TIMEOUT) > 0) {
            visit.job.cancel();
            collector.giveUp(visit.job, visit.row, OTHER_NODES.matcher(waiting).replaceAll(""));
            return true;
        }
        return false;
    }
}
