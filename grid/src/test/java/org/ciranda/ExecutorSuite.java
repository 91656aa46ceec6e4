package org.ciranda;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What an executor of two threads does. A {@code ThreadPoolExecutor} passes it, so it asks nothing of our own making. */
@Timeout(60)
abstract class ExecutorSuite {
    /** Runs until it is released or interrupted. */
    record Blocker(Flag started, Flag released, Flag interrupted) implements Task<String> {
        @Override
        public String call() throws Exception {
            try {
                started.raise();
                released.await();
                return "released";
            } catch (InterruptedException e) {
                interrupted.raise();
                throw e;
            }
        }
    }

    @TempDir
    Path folder;

    ExecutorService executor;
    private int flags;

    abstract ExecutorService open() throws Exception;

    @BeforeEach
    void start() throws Exception {
        executor = open();
    }

    @AfterEach
    void stop() throws InterruptedException {
        executor.shutdownNow();
        assertThat(executor.awaitTermination(1, MINUTES)).isTrue();
    }

    @Test
    void eachWayToSubmitGivesItsResult() throws Exception {
        Object result = new Object();
        Flag ran = flag();
        Flag executed = flag();

        executor.execute(raising(executed));

        assertThat(executor.submit(giving(42)).get()).isEqualTo(42);
        assertThat(executor.submit(raising(flag()), result).get(1, MINUTES)).isSameAs(result);
        assertThat(executor.submit(raising(ran)).get()).isNull();
        assertThat(ran.isRaised()).isTrue();
        executed.await();
    }

    @Test
    void aFutureFailsWithWhatItsTaskThrew() {
        for (Exception thrown : List.of(new IOException("no disk"), new CancellationException("of another future"))) {
            Future<?> future = executor.submit(throwing(thrown));

            assertThatThrownBy(future::get)
                    .isInstanceOf(ExecutionException.class)
                    .cause()
                    .hasSameClassAs(thrown)
                    .hasMessage(thrown.getMessage());
            assertThat(future.isCancelled()).isFalse();
            assertThat(future.cancel(true)).isFalse();
        }
    }

    @Test
    void nullAndNothingAreRefused() {
        List<Callable<Integer>> withNull = new ArrayList<>(List.of(giving(1)));
        withNull.add(null);

        assertThatThrownBy(() -> executor.execute(null)).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> executor.submit((Callable<?>) null).get()).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> executor.invokeAll(withNull)).isInstanceOf(NullPointerException.class);
        assertThatThrownBy(() -> executor.invokeAny(List.of())).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aTimedGetLeavesTheTaskRunning() throws Exception {
        Blocker task = blocker();
        Future<String> future = executor.submit(task);

        assertThatThrownBy(() -> future.get(10, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        task.released.raise();
        assertThat(future.get()).isEqualTo("released");
    }

    @Test
    void invokeAllGivesEveryOutcomeInOrder() throws Exception {
        List<Task<Integer>> tasks = new ArrayList<>(
                IntStream.range(0, 300).mapToObj(ExecutorSuite::giving).toList());
        tasks.add(throwing(new IOException()));

        List<Future<Integer>> futures = executor.invokeAll(tasks);

        assertThat(futures).hasSize(301).allMatch(Future::isDone);
        for (int i = 0; i < 300; i++) {
            assertThat(futures.get(i).get()).isEqualTo(i);
        }
        assertThatThrownBy(futures.get(300)::get).hasCauseInstanceOf(IOException.class);
        assertThat(executor.invokeAll(List.of(giving(7)), 1, MINUTES).get(0).get())
                .isEqualTo(7);
        assertThat(executor.invokeAll(List.of())).isEmpty();
    }

    @Test
    void invokeAllCancelsWhatIsLateAndFreesItsPlace() throws Exception {
        assertThat(executor.invokeAll(List.of(blocker(), blocker(), blocker()), 50, MILLISECONDS))
                .hasSize(3)
                .allMatch(Future::isCancelled);
        assertThat(executor.submit(giving(1)).get()).isEqualTo(1);
    }

    @Test
    void anInterruptedInvokeAllStopsItsTasks() throws Exception {
        Blocker task = blocker();
        Thread caller = Thread.currentThread();
        afterItStarts(task, caller::interrupt);

        assertThatThrownBy(() -> executor.invokeAll(List.of(task))).isInstanceOf(InterruptedException.class);
        task.interrupted.await();
    }

    @Test
    void invokeAnyGivesTheFirstSuccessAndStopsTheRest() throws Exception {
        Blocker slow = blocker();
        Task<String> quick = () -> {
            slow.started.await();
            return "quick";
        };

        assertThat(executor.invokeAny(List.of(slow, throwing(new IOException()), quick)))
                .isEqualTo("quick");
        slow.interrupted.await();
        assertThat(executor.invokeAny(List.of(giving(1)), 1, MINUTES)).isEqualTo(1);
    }

    @Test
    void invokeAnyFailsIfAllFailOrNoneIsInTime() throws Exception {
        List<Task<Integer>> failing = List.of(throwing(new IOException()), throwing(new IOException()));

        assertThatThrownBy(() -> executor.invokeAny(failing))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> executor.invokeAny(List.of(blocker(), blocker()), 50, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        assertThat(executor.submit(giving(1)).get()).isEqualTo(1);
    }

    @Test
    void aCompletionServiceGivesTasksAsTheyFinish() throws Exception {
        CompletionService<String> service = new ExecutorCompletionService<>(executor);
        Blocker slow = blocker();
        Future<String> first = service.submit(slow);
        Future<String> second = service.submit(raising(flag()), "quick");

        assertThat(service.take()).isSameAs(second);
        slow.released.raise();
        assertThat(service.take()).isSameAs(first);
        assertThat(List.of(first.get(), second.get())).containsExactly("released", "quick");
    }

    @Test
    void cancellingInterruptsARunningTask() throws Exception {
        Blocker task = blocker();
        Future<String> future = running(task);

        assertThat(future.cancel(true)).isTrue();

        assertThat(future.cancel(true)).isFalse();
        assertThat(future).isDone().isCancelled();
        assertThatThrownBy(future::get).isInstanceOf(CancellationException.class);
        task.interrupted.await();
    }

    @Test
    void cancellingGentlyLetsARunningTaskFinishAndAWaitingOneNeverStart() throws Exception {
        Blocker one = blocker();
        Blocker two = blocker();
        Flag ran = flag();
        List<Future<?>> futures = List.of(running(one), running(two), executor.submit(raising(ran)));

        assertThat(futures).allMatch(future -> future.cancel(false));
        executor.shutdown();

        assertThat(executor.awaitTermination(50, MILLISECONDS)).isFalse();
        one.released.raise();
        two.released.raise();
        assertThat(executor.awaitTermination(1, MINUTES)).isTrue();
        assertThat(List.of(one.interrupted, two.interrupted, ran)).noneMatch(Flag::isRaised);
    }

    @Test
    void shutdownFinishesWhatItHasAndTakesNoMore() throws Exception {
        Blocker task = blocker();
        List<Future<?>> futures = List.of(running(task), executor.submit(task), executor.submit(giving(1)));
        assertThat(executor.isShutdown()).isFalse();

        executor.shutdown();

        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.awaitTermination(10, MILLISECONDS)).isFalse();
        assertThat(executor.isTerminated()).isFalse();
        assertThatThrownBy(() -> executor.execute(raising(flag()))).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> executor.invokeAll(List.of(task))).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> executor.invokeAny(List.of(task))).isInstanceOf(RejectedExecutionException.class);
        task.released.raise();
        assertThat(executor.awaitTermination(1, MINUTES)).isTrue();
        assertThat(executor.isTerminated()).isTrue();
        assertThat(futures).allMatch(future -> future.isDone() && !future.isCancelled());
    }

    @Test
    void shutdownNowInterruptsWhatRunsAndReturnsWhatWaits() throws Exception {
        Blocker one = blocker();
        Blocker two = blocker();
        List<Future<?>> started = List.of(running(one), running(two));
        Future<Integer> waiting = executor.submit(giving(3));
        Flag ran = flag();
        Runnable executed = raising(ran);
        executor.execute(executed);

        List<Runnable> unstarted = executor.shutdownNow();

        assertThat(unstarted).isEqualTo(List.of(waiting, executed));
        assertThat(executor.awaitTermination(1, MINUTES)).isTrue();
        one.interrupted.await();
        two.interrupted.await();
        assertThat(started).allMatch(Future::isDone);
        assertThat(waiting.isDone() || ran.isRaised()).isFalse();
        unstarted.get(0).run();
        assertThat(waiting.get()).isEqualTo(3);
    }

    @Test
    void anIdleExecutorEndsOnlyOnceItIsShutDown() throws Exception {
        assertThat(executor.awaitTermination(1, MILLISECONDS)).isFalse();
        assertThat(executor.shutdownNow()).isEmpty();
        assertThat(executor.isTerminated()).isTrue();
    }

    @Test
    void closingWaitsForTheTasks() throws Exception {
        Blocker task = blocker();
        Future<String> future = executor.submit(task);
        afterItStarts(task, raising(task.released));

        close();

        assertThat(executor.isTerminated()).isTrue();
        assertThat(future.get(0, MINUTES)).isEqualTo("released");
    }

    @Test
    void anInterruptedCloseStopsTheTasks() throws Exception {
        Blocker task = blocker();
        Future<String> future = running(task);
        Thread.currentThread().interrupt();

        close();

        assertThat(Thread.interrupted()).isTrue();
        task.interrupted.await();
        assertThat(executor.awaitTermination(1, MINUTES)).isTrue();
        assertThat(future).isDone();
    }

    void close() throws Exception {
        ((AutoCloseable) executor).close();
    }

    Flag flag() {
        return Flag.in(folder, "flag-" + flags++);
    }

    Blocker blocker() {
        return new Blocker(flag(), flag(), flag());
    }

    Future<String> running(Blocker task) throws InterruptedException {
        Future<String> future = executor.submit(task);
        task.started.await();
        return future;
    }

    private static void afterItStarts(Blocker task, Runnable action) {
        new Thread(new FutureTask<>(() -> {
                    task.started.await();
                    action.run();
                    return null;
                }))
                .start();
    }

    private static Task<Integer> giving(int number) {
        return () -> number;
    }

    private static <T> Task<T> throwing(Exception exception) {
        return () -> {
            throw exception;
        };
    }

    private static Action raising(Flag flag) {
        return () -> {
            try {
                flag.raise();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }
}
