package org.ciranda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.ciranda.TaskInfo.State;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Looking at a job, and acting on it, from a client that did not submit it. One node runs its tasks in worker processes. */
@Timeout(180)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WatchingIT {
    private Path folder;
    private Lab lab;
    private Grid submitter;
    private Grid watcher;

    @BeforeAll
    void open(@TempDir Path temporary) throws Exception {
        folder = temporary;
        lab = new Lab(folder.resolve("lab"));
        Lab.meet(lab.node(builder -> builder.slots(2).name("bench").workerProcesses()), lab.node(0), lab.node(0));
        submitter = lab.client();
        watcher = lab.client();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    void aHungTaskShowsItsLabelOutputAndStackAndKeepsItsOutputWhenCancelledAndCanBeRetried() throws Exception {
        Flag licence = Flag.in(folder, "licence");
        ByteArrayOutputStream live = new ByteArrayOutputStream();
        Job<String> job = job("sweep")
                .label((String value) -> "mesh=" + value)
                .printTo(new PrintStream(live, true, UTF_8))
                .map(List.of("coarse", "fine", "bad"), value -> solve(value, licence));

        Lab.until(() -> live.toString(UTF_8).contains("waiting for a licence"));
        Lab.until(() -> states(job.id()).equals(List.of(State.DONE, State.RUNNING, State.FAILED)));
        TaskInfo hung = watcher.tasks(job.id()).get(1);
        assertThat(hung)
                .extracting(TaskInfo::number, TaskInfo::label, TaskInfo::nodeName)
                .containsExactly(2L, "mesh=fine", "bench");
        assertThat(hung.printed()).contains("waiting for a licence");
        assertThat(watcher.printed(job.id(), 1)).isEqualToNormalizingNewlines("solving fine\nwaiting for a licence\n");
        assertThat(watcher.stack(job.id(), 1)).contains("WatchingIT.solve", "Flag.await");
        assertThatThrownBy(() -> watcher.stack(job.id(), 0)).hasMessageContaining("not running");
        assertThat(watcher.activity())
                .filteredOn(node -> node.slots() == 2)
                .singleElement()
                .matches(node -> node.busy() == 1);
        assertThat(watcher.status(job.id()).submitter()).startsWith(System.getProperty("user.name") + "@");

        CompletableFuture<String> followed = follow(job.id(), 1);
        watcher.cancel(job.id(), 1);

        Outcome<String> cancelled = job.outcomes().get(1);
        assertThat(cancelled.failure()).isPresent();
        assertThat(cancelled.printed()).contains("waiting for a licence").isEqualTo(followed.join());
        assertThat(live.toString(UTF_8))
                .containsOnlyOnce("waiting for a licence")
                .containsOnlyOnce("solving coarse");
        assertThat(states(job.id())).containsExactly(State.DONE, State.CANCELLED, State.FAILED);

        licence.raise();
        assertThatThrownBy(() -> watcher.retry(job.id(), 0)).hasMessageContaining("has not failed");
        String again = lab.client().retry(job.id());
        List<Outcome<String>> outcomes = watcher.<String>attach(again).outcomes();
        assertThat(outcomes.get(0).result()).isEqualTo("fine");
        assertThat(outcomes.get(0).nodeName()).contains("bench");
        assertThat(watcher.tasks(again))
                .extracting(TaskInfo::number, TaskInfo::label, TaskInfo::state)
                .containsExactly(tuple(2L, "mesh=fine", State.DONE), tuple(3L, "mesh=bad", State.FAILED));
    }

    @Test
    void aCancelledJobKeepsWhatItsTasksHadPrintedAndAFloodIsCut() throws Exception {
        Flag flooded = Flag.in(folder, "flooded");
        Flag never = Flag.in(folder, "never");
        Job<Integer> job = job("flood").map(List.of(1), n -> {
            System.out.print("first\n" + "flood\n".repeat(1_000_000) + "last\n");
            flooded.raise();
            never.await();
            return n;
        });
        flooded.await();
        Lab.until(() -> watcher.printed(job.id(), 0).endsWith("last\n"));

        watcher.cancel(job.id());

        assertThat(watcher.printed(job.id(), 0))
                .startsWith("first\n")
                .contains("characters are left out")
                .endsWith("last\n")
                .hasSizeLessThan(70_000)
                .isEqualTo(job.outcomes().get(0).printed());
        assertThat(states(job.id())).containsExactly(State.CANCELLED);
    }

    @Test
    void aTaskThatExitsLeavesItsOutputAndOneThatTimesOutLeavesItsStackAndItsUse() {
        Outcome<Integer> exited = job("exit")
                .retries(0)
                .map(List.of(1), n -> {
                    System.err.println("fatal: bad option");
                    Runtime.getRuntime().halt(3);
                    return n;
                })
                .outcomes()
                .get(0);
        assertThat(exited.printed()).contains("fatal: bad option");

        Flag never = Flag.in(folder, "never");
        Job<String> hung;
        // A slow start can use up any fixed time-out.
        Duration timeout = Duration.ofSeconds(1);
        do {
            timeout = timeout.multipliedBy(2);
            hung = job("hang").retries(0).timeout(timeout).map(List.of("fine"), value -> solve(value, never));
        } while (!hung.outcomes().get(0).printed().contains("waiting for a licence"));

        assertThat(hung.outcomes().get(0).failure().orElseThrow().details()).contains("WatchingIT.solve");
        if (OS.LINUX.isCurrentOs()) {
            assertThat(watcher.tasks(hung.id()).get(0).attempts())
                    .singleElement()
                    .matches(attempt -> attempt.peakMemory() > 1 << 20);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aTaskThatNamesAHelperIsNotChargedForWhatItsWorkerHeldBefore() throws Exception {
        Flag measured = Flag.in(folder, "measured");
        Job<Integer> job = job("helper").map(List.of(1), n -> {
            measured.await();
            Process helper = new ProcessBuilder("cat").start();
            TaskContext.current().measure(helper.toHandle());
            helper.destroy();
            return n;
        });
        Lab.until(() -> watcher.tasks(job.id()).stream()
                .flatMap(task -> task.attempts().stream())
                .anyMatch(attempt -> attempt.peakMemory() > 0));

        measured.raise();

        job.await();
        assertThat(watcher.tasks(job.id()).get(0).attempts())
                .map(TaskInfo.Attempt::peakMemory)
                .containsExactly(0L);
    }

    @Test
    void aGraphsTasksHaveLabelsAndItCannotBeRetried() {
        JobBuilder graph = job("graph");
        List<Ref<Integer>> squares = graph.label(n -> "square " + n).spawnAll(List.of(2, 3), n -> n * n);
        Ref<Integer> sum = graph.label("sum")
                .spawn(() -> squares.get(0).get() + squares.get(1).get());

        assertThat(sum.get()).isEqualTo(13);
        assertThat(watcher.tasks(sum.jobId()))
                .extracting(TaskInfo::label)
                .containsExactly("square 2", "square 3", "sum");
        assertThatThrownBy(() -> watcher.retry(sum.jobId())).hasMessageContaining("it is a graph");
    }

    @Test
    void jobsWithNoNameAreCalledAfterTheLineThatStartsThem() {
        try (Grid grid = Grid.local()) {
            List<String> names = new ArrayList<>();
            for (int round = 0; round < 2; round++) {
                Job<Integer> job = grid.map(List.of(1), n -> n);
                job.await();
                names.add(grid.status(job.id()).name());
            }

            assertThat(names.get(0)).matches("WatchingIT.jobsWithNoName\\w+:\\d+");
            assertThat(names.get(1)).isEqualTo(names.get(0) + "#2");
        }
    }

    private JobBuilder job(String name) {
        return submitter.job(name).code(getClass()).repeatable(false);
    }

    private List<State> states(String job) {
        return watcher.tasks(job).stream().map(TaskInfo::state).toList();
    }

    /** Returns once the follower has had some text. */
    private CompletableFuture<String> follow(String job, long task) throws InterruptedException {
        Queue<String> texts = new ConcurrentLinkedQueue<>();
        CompletableFuture<String> all = CompletableFuture.runAsync(() -> watcher.follow(job, task, texts::add))
                .thenApply(ended -> String.join("", texts));
        Lab.until(() -> !texts.isEmpty() || all.isDone());
        return all;
    }

    private static String solve(String mesh, Flag licence) throws InterruptedException {
        System.out.println("solving " + mesh);
        if (mesh.equals("bad")) {
            throw new IllegalArgumentException("no such mesh");
        } else if (mesh.equals("fine")) {
            System.out.println("waiting for a licence");
            licence.await();
        }
        return mesh;
    }
}
