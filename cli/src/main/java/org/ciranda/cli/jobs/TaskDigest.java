package org.ciranda.cli.jobs;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.MinMaxPriorityQueue;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.TaskInfo;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.event.AttemptState;
import org.ciranda.history.Causes;

/** What {@code status} says of a job's tasks: the longest running, the failures by cause and node, and each node's part. Its size is bounded. */
final class TaskDigest implements Consumer<TaskInfo> {
    private static final int SHOWN = 10;
    private static final int MAX_CAUSES = 1_000;
    private static final int MAX_NODES_OF_CAUSE = 3;

    /**
     * Attempts that failed alike, on one node.
     *
     * @param failed those that decided their tasks
     * @param retried those whose tasks got another attempt
     * @param task one of them, whose label and whole error these are
     */
    record Failures(
            String cause,
            String node,
            String nodeName,
            long failed,
            long retried,
            long task,
            String label,
            String error) {
        Failures plus(Failures more) {
            Failures example = failed == 0 && more.failed > 0 ? more : this;
            return new Failures(
                    example.cause,
                    node,
                    nodeName,
                    failed + more.failed,
                    retried + more.retried,
                    example.task,
                    example.label,
                    example.error);
        }
    }

    /** @param seconds of its tasks that are done, together */
    record NodePart(String node, String nodeName, long running, long tasksDone, long failedAttempts, double seconds) {
        NodePart plus(NodePart more) {
            return new NodePart(
                    node,
                    nodeName,
                    running + more.running,
                    tasksDone + more.tasksDone,
                    failedAttempts + more.failedAttempts,
                    seconds + more.seconds);
        }
    }

    private record Kind(long cause, String node) {}

    private final Multiset<TaskInfo.State> states = EnumMultiset.create(TaskInfo.State.class);
    private final Queue<TaskInfo> longest = MinMaxPriorityQueue.orderedBy(
                    Comparator.comparing(TaskInfo::time).reversed())
            .maximumSize(SHOWN)
            .create();
    private final Map<Kind, Failures> failures = new HashMap<>();
    private final Map<String, NodePart> nodes = new HashMap<>();
    private final Map<String, String> nodeNames = new HashMap<>();
    private final Map<Long, Long> numbers = new HashMap<>();

    /** @param indexes of the tasks whose numbers will be asked for */
    TaskDigest(Set<Long> indexes) {
        indexes.forEach(index -> numbers.put(index, index + 1));
    }

    @Override
    public void accept(TaskInfo task) {
        states.add(task.state());
        numbers.replace(task.index(), task.number());
        String node = task.node().orElse("");
        task.attempts().forEach(attempt -> nodeNames.put(attempt.node(), attempt.nodeName()));
        switch (task.state()) {
            case RUNNING -> {
                longest.add(task);
                count(new NodePart(node, task.nodeName(), 1, 0, 0, 0));
            }
            case DONE ->
                count(new NodePart(node, task.nodeName(), 0, 1, 0, task.time().toNanos() / 1e9));
            case FAILED -> add(task, node, task.nodeName(), ShortForms.error(task.error()), true);
            case WAITING, CANCELLED -> {}
        }
        List<TaskInfo.Attempt> failed = task.attempts().stream()
                .filter(attempt -> attempt.state() == AttemptState.FAILED || attempt.state() == AttemptState.LOST)
                .collect(toCollection(ArrayList::new));
        if (task.state() == TaskInfo.State.FAILED && !failed.isEmpty()) {
            int deciding = Lists.transform(failed, TaskInfo.Attempt::node).lastIndexOf(node);
            failed.remove(deciding < 0 ? failed.size() - 1 : deciding);
        }
        failed.forEach(attempt -> add(task, attempt.node(), attempt.nodeName(), attempt.cause(), false));
    }

    long count(TaskInfo.State state) {
        return states.count(state);
    }

    Map<String, String> nodeNames() {
        return nodeNames;
    }

    long numberOf(long index) {
        return numbers.getOrDefault(index, index + 1);
    }

    List<TaskListing> longestRunning() {
        return longest.stream()
                .sorted(Comparator.comparing(TaskInfo::time).reversed())
                .map(TaskListing::of)
                .toList();
    }

    /** Those that failed most tasks come first. A cause that many nodes share is the job's, and has one entry with no node. */
    List<Failures> failures() {
        Stream<Failures> rows = failures.entrySet().stream()
                .collect(groupingBy(entry -> entry.getKey().cause, mapping(Map.Entry::getValue, toList())))
                .values()
                .stream()
                .flatMap(alike -> alike.size() <= MAX_NODES_OF_CAUSE ? alike.stream() : Stream.of(together(alike)));
        return rows.sorted(Comparator.comparingLong(Failures::failed)
                        .thenComparingLong(Failures::retried)
                        .reversed()
                        .thenComparingLong(Failures::task))
                .toList();
    }

    /** Those that fail most come first, and then the slowest. */
    List<NodePart> nodes() {
        return nodes.values().stream()
                .sorted(Comparator.comparingLong(NodePart::failedAttempts)
                        .thenComparingDouble(part -> part.seconds / Math.max(1, part.tasksDone))
                        .reversed())
                .toList();
    }

    private void add(TaskInfo task, String node, String nodeName, String error, boolean decided) {
        String cause = ShortForms.firstLine(Causes.of(error));
        Kind kind = new Kind(Causes.digest(cause), node);
        if (failures.size() >= MAX_CAUSES && !failures.containsKey(kind)) {
            cause = "other causes";
            kind = new Kind(Causes.digest(cause), node);
        }
        failures.merge(
                kind,
                new Failures(
                        cause, node, nodeName, decided ? 1 : 0, decided ? 0 : 1, task.number(), task.label(), error),
                Failures::plus);
        count(new NodePart(node, nodeName, 0, 0, 1, 0));
    }

    private static Failures together(List<Failures> alike) {
        Failures all = alike.stream()
                .sorted(Comparator.comparingLong(Failures::task))
                .reduce(Failures::plus)
                .orElseThrow();
        return new Failures(
                all.cause, "", alike.size() + " nodes", all.failed, all.retried, all.task, all.label, all.error);
    }

    private void count(NodePart part) {
        if (!part.node.isEmpty()) {
            nodes.merge(part.node, part, NodePart::plus);
        }
    }
}
