package org.ciranda.cli.jobs;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.cli.output.Terminal;
import org.ciranda.history.YieldSummary;
import org.ciranda.tables.TextTable;

/**
 * All that {@code status} says of a job.
 *
 * @param yields with their tasks' numbers
 * @param nodeNames by id, for the keeper, the holders and the nodes that yielded
 */
record StatusReport(
        @JsonUnwrapped JobListing row,
        long running,
        long waiting,
        long cancelled,
        List<String> notices,
        List<TaskListing> longestRunning,
        List<TaskDigest.Failures> failures,
        List<TaskDigest.NodePart> nodes,
        List<YieldSummary> yields,
        Map<String, String> nodeNames) {
    private static final int ROWS = 10;
    private static final int LABEL_CHARS = 40;
    private static final int ERROR_LINES = 12;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("EEE HH:mm:ss", Locale.ENGLISH).withZone(ZoneId.systemDefault());

    void print() {
        print("job", row.job());
        print("name", row.name());
        print("state", row.state());
        print(row.state().equals("running") ? "waits" : "cause", row.note());
        // The job counts a task that was cancelled by itself as failed.
        long failed = failures.isEmpty() && cancelled == 0
                ? row.failed()
                : failures.stream().mapToLong(TaskDigest.Failures::failed).sum();
        print(
                "tasks",
                row.tasks() + ", of which " + row.done() + " done and " + failed + " failed"
                        + (running == 0 ? "" : ", " + running + " running")
                        + (waiting == 0 ? "" : ", " + waiting + " waiting")
                        + (cancelled == 0 ? "" : ", " + cancelled + " cancelled"));
        print("started", row.started() + (row.submitter().isEmpty() ? "" : " by " + row.submitter()));
        print("policy", row.policy());
        print("keeper", row.keeper().isEmpty() ? "" : nameOf(row.keeper()));
        print("holders", row.holders().stream().map(this::nameOf).collect(joining(", ")));
        notices.forEach(notice -> print("notice", notice));
        section(
                "Running longest",
                longestRunning,
                new TextTable("task", "label", "node", "for", "cpu", "last line"),
                (table, task) -> table.add(
                        task.task(),
                        cut(task.label()),
                        task.nodeName(),
                        ShortForms.time(task.seconds()),
                        task.cpu(),
                        task.lastLine()));
        section(
                "Failed attempts",
                failures,
                new TextTable("for good", "retried", "node", "such as task", "label", "cause"),
                (table, alike) -> table.add(
                        alike.failed(),
                        alike.retried(),
                        alike.nodeName(),
                        alike.task(),
                        cut(alike.label()),
                        alike.cause()));
        failures.stream()
                .findFirst()
                .filter(first -> first.error().strip().contains("\n"))
                .ifPresent(StatusReport::printError);
        section(
                "Nodes",
                nodes,
                new TextTable("node", "running", "done", "failed attempts", "mean time"),
                (table, part) -> table.add(
                        part.nodeName(),
                        part.running(),
                        part.tasksDone(),
                        part.failedAttempts(),
                        part.tasksDone() == 0 ? "" : ShortForms.time(part.seconds() / (double) part.tasksDone())));
        if (!yields.isEmpty()) {
            TextTable table = new TextTable("when", "task", "node", "was", "because");
            yields.forEach(each -> table.add(
                    TIME.format(Instant.ofEpochMilli(each.time() / 1_000)),
                    each.task(),
                    nameOf(each.node()),
                    each.action(),
                    each.reason()));
            Terminal.print("");
            Terminal.print("Pauses and moves");
            Terminal.print(table);
        }
    }

    private String nameOf(String node) {
        return nodeNames.getOrDefault(node, ShortForms.id(node));
    }

    private static <T> void section(String title, List<T> rows, TextTable table, BiConsumer<TextTable, T> add) {
        if (!rows.isEmpty()) {
            rows.stream().limit(ROWS).forEach(each -> add.accept(table, each));
            Terminal.print("");
            Terminal.print(title
                    + (rows.size() > ROWS ? " (the first " + ROWS + " of " + rows.size() + "; --json has all)" : ""));
            Terminal.print(table);
        }
    }

    private static void printError(TaskDigest.Failures first) {
        Terminal.print("");
        Terminal.print("The error of task " + first.task());
        Terminal.printText(first.error()
                .lines()
                .limit(ERROR_LINES)
                .map(line -> line + "\n")
                .collect(joining()));
    }

    private static String cut(String label) {
        return Ascii.truncate(label, LABEL_CHARS, "...");
    }

    private static void print(String label, String value) {
        if (!value.isEmpty()) {
            Terminal.print("%-8s %s".formatted(label, value));
        }
    }
}
