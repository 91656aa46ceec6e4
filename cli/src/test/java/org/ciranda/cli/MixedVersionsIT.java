package org.ciranda.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ciranda.cli.NextRelease.marker;
import static org.ciranda.cli.NextRelease.trace;

import com.google.common.collect.MoreCollectors;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.ciranda.Job;
import org.ciranda.JobInfo;
import org.ciranda.TaskFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Old nodes, which are today's, and new nodes, of the {@link NextRelease}, run one durable job for an old client. Whenever the
 * keeper stops, the other two holders are of the other release, so the outcome of the election does not matter.
 */
@Timeout(240)
class MixedVersionsIT {
    private static final String ANY_PORT = "127.0.0.1:0";
    private static final int TASKS_PER_WAVE = 12;
    private static final int NO_MORE_INPUTS = -1;

    /** @param node the process id of the node that ran the task */
    record Square(int task, int value, long node) implements Serializable {}

    record Squaring() implements TaskFunction<Integer, Square> {
        @Override
        public Square apply(Integer task) throws InterruptedException {
            // Long enough for a wave to be spread over the nodes.
            Thread.sleep(20);
            long node = ProcessHandle.current().parent().orElseThrow().pid();
            return new Square(task, task * task, node);
        }
    }

    @AutoClose
    private final Lab lab = new Lab(1);

    private final Path newClasses = Files.createDirectory(lab.shell.folder.resolve("next-release"));
    private final BlockingQueue<Integer> inputs = new LinkedBlockingQueue<>();
    private final Job<Square> job = lab.job().repeatable(false).map(this::inputsAsTheyCome, new Squaring());
    private final Iterator<Square> results = job.stream().iterator();
    private final List<Square> received = new ArrayList<>();

    MixedVersionsIT() throws Exception {}

    @Test
    void oldAndNewNodesFinishADurableJobTogether() throws Exception {
        NextRelease.compileInto(newClasses);
        Child oldKeeper = lab.nodes.get(0);
        runTasksOnEveryNode();
        Path oldNodesLog = onlyLog();

        // New nodes report to an old keeper.
        join(startNew(ANY_PORT), startNew(ANY_PORT));
        runTasksOnEveryNode();
        assertThat(awaitKeeper()).isEqualTo(oldKeeper);

        // A new keeper replays an old keeper's entries, and both releases report to it.
        stop(oldKeeper);
        Child newKeeper = awaitKeeper();
        Child newFollower = lab.nodes.get(1 - lab.nodes.indexOf(newKeeper));
        join(startOld(address(oldKeeper)));
        runTasksOnEveryNode();
        assertThat(awaitKeeper()).isEqualTo(newKeeper);
        assertThat(newKeeper.err())
                .as("The field comes from a new node")
                .contains(trace("ResultReport", marker(newFollower)), trace("EndedAttempt", marker(newFollower)))
                .as("An old node's records have it empty")
                .contains(trace("ResultReport", ""), trace("EndedAttempt", ""), trace("TaskUpdates", ""));
        lab.until(
                "the field in the old node's log",
                () -> Files.readString(oldNodesLog, ISO_8859_1).contains(marker(newKeeper)));

        // The upgrade is rolled back, and an old keeper replays a new keeper's entries.
        stop(newFollower);
        join(startOld(address(newFollower)));
        stop(newKeeper);
        awaitKeeper();
        runTasksOnEveryNode();
        inputs.add(NO_MORE_INPUTS);

        assertThat(results).isExhausted();
        assertThat(received).allMatch(square -> square.value() == square.task() * square.task());
        assertThat(lab.client.<Square>attach(job.id()).await())
                .as("The results as an old node reads them from its log")
                .containsExactlyInAnyOrderElementsOf(received)
                .map(Square::task)
                .isEqualTo(Chores.numbers(received.size()));
    }

    private Iterator<Integer> inputsAsTheyCome() {
        return Stream.generate(() -> Uninterruptibles.takeUninterruptibly(inputs))
                .takeWhile(input -> input != NO_MORE_INPUTS)
                .iterator();
    }

    /** Adds waves of tasks to the job, until the keeper has accepted a result from every node that is up. */
    private void runTasksOnEveryNode() throws Exception {
        Set<Long> idle = new HashSet<>();
        lab.nodes.forEach(node -> idle.add(node.process().pid()));
        lab.until("a result from every node", () -> {
            int first = received.size();
            inputs.addAll(Chores.numbers(first + TASKS_PER_WAVE).subList(first, first + TASKS_PER_WAVE));
            for (int i = 0; i < TASKS_PER_WAVE; i++) {
                Square square = results.next();
                received.add(square);
                idle.remove(square.node());
            }
            return idle.isEmpty();
        });
    }

    private Child awaitKeeper() throws Exception {
        List<Child> keeper = new ArrayList<>();
        lab.until("a keeper", () -> {
            String id = lab.client.status(job.id()).keeper().orElse("");
            return keeper.addAll(
                    lab.nodes.stream().filter(node -> Lab.id(node).equals(id)).toList());
        });
        return keeper.get(0);
    }

    /** Waits until these nodes are up, and the job has three holders. */
    private void join(Child... nodes) throws Exception {
        for (Child node : nodes) {
            node.await("\"ready\".*\n");
            lab.nodes.add(node);
        }
        List<String> ids = lab.nodes.stream().map(Lab::id).toList();
        lab.until("three holders", () -> {
            JobInfo status = lab.client.status(job.id());
            return status.keeper().isPresent() && status.holders().containsAll(ids);
        });
    }

    /** The next node to start takes over the folder, and so the id and the log, of this one. */
    private void stop(Child node) throws Exception {
        node.signal("TERM");
        node.status();
        lab.nodes.remove(node);
    }

    private Child startOld(String address) throws IOException {
        return start("", address);
    }

    private Child startNew(String address) throws IOException {
        return start(newClasses + ":", address);
    }

    private Child start(String classPathPrefix, String address) throws IOException {
        return lab.shell.start(
                "sh",
                "-c",
                "exec \"$JAVA_HOME/bin/java\" $JAVA_OPTS -cp \"$0\" org.ciranda.cli.Main"
                        + " node --json --courtesy none --slots 1 --heap 64m --listen $1",
                classPathPrefix + Shell.CHECKOUT.resolve("cli/target/lib/*"),
                address);
    }

    /** The job's log file, while the job has one holder. */
    private Path onlyLog() throws IOException {
        try (Stream<Path> folders = Files.list(lab.shell.home.resolve("nodes"))) {
            return folders.map(folder -> folder.resolve("jobs/" + job.id() + ".log"))
                    .filter(Files::exists)
                    .collect(MoreCollectors.onlyElement());
        }
    }

    private static String address(Child node) throws IOException {
        return node.json().get("address").asText();
    }
}
