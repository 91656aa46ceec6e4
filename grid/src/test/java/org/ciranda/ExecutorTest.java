package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.MoreExecutors;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutorTest {
    @Nested
    class ThreadPool extends ExecutorSuite {
        @Override
        ExecutorService open() {
            return Executors.newFixedThreadPool(2);
        }

        /** Before Java 19 a pool has no {@code close}. */
        @Override
        void close() throws Exception {
            if (executor instanceof AutoCloseable) {
                super.close();
            } else {
                MoreExecutors.shutdownAndAwaitTermination(executor, Duration.ofMinutes(1));
            }
        }
    }

    @Nested
    class ClientOfTwoNodes extends ExecutorSuite {
        private static Lab lab;
        private static Grid client;

        @BeforeAll
        static void startNodes(@TempDir Path home) throws Exception {
            lab = new Lab(home.resolve("home"));
            Lab.meet(lab.node(1), lab.node(1));
            client = lab.client();
        }

        @AfterAll
        static void stopNodes() {
            lab.close();
        }

        @Override
        ExecutorService open() {
            return client.job("suite").code(ExecutorSuite.class).executor();
        }
    }

    @Nested
    class LocalGrid extends ExecutorSuite {
        @AutoClose
        private final Grid grid = Grid.builder().slots(2).start();

        @Override
        ExecutorService open() {
            return grid.executor();
        }

        @Test
        void plainLambdasAreSerializableIfItsTypeIsKept() throws Exception {
            try (GridExecutor own = grid.executor()) {
                own.execute(() -> {});

                assertThat(own.submit(() -> 6 * 7).thenApply(n -> n + 1).get()).isEqualTo(43);
                assertThat(own.submit(() -> {}).get()).isNull();
                assertThat(own.submit(() -> {}, "done").get()).isEqualTo("done");
            }
        }

        @Test
        void whatCannotBeSentIsRefusedAtOnceWithItsClassAndTheCure() {
            Optional<String> captured = Optional.of("");

            assertThatThrownBy(() -> executor.submit(() -> 1).get())
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContainingAll("a lambda in org.ciranda.ExecutorTest", "GridExecutor");
            assertThatThrownBy(() -> executor.execute(new Thread()))
                    .hasMessageContainingAll("java.lang.Thread is not Serializable", "implement");
            assertThatThrownBy(
                            () -> executor.submit((Task<String>) captured::get).get())
                    .hasMessageContainingAll("java.util.Optional is not Serializable", "keep it out");
            assertThatThrownBy(() ->
                            CompletableFuture.supplyAsync(() -> 1, executor).get())
                    .hasMessageContainingAll("AsyncSupply", "submit");
        }

        @Test
        void aWaitingTaskIsAsItWasWhenSubmitted() throws Exception {
            Blocker blocker = blocker();
            List<Future<String>> busy = List.of(running(blocker), executor.submit(blocker));
            List<Integer> numbers = new ArrayList<>(List.of(1, 2));
            Future<Integer> size = executor.submit((Task<Integer>) numbers::size);

            numbers.clear();
            busy.forEach(future -> future.cancel(true));

            assertThat(size.get()).isEqualTo(2);
        }

        @Test
        void itKeepsTheSettingsThatItWasMadeWith() {
            JobBuilder settings = grid.job("hasty").retries(0).timeout(Duration.ofMillis(20));
            try (GridExecutor hasty = settings.executor()) {
                settings.timeout(Duration.ofDays(1)).requireLabel("nowhere");

                assertThatThrownBy(hasty.submit(blocker())::get).hasMessageContaining("timed out");
            }
        }

        @Test
        void whatAnExecutedTaskThrowsIsNotLost() throws Exception {
            CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
            Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
            Thread.setDefaultUncaughtExceptionHandler((thread, e) -> uncaught.complete(e));
            try {
                executor.execute((Action) () -> {
                    throw new IndexOutOfBoundsException();
                });

                assertThat(uncaught.get()).isInstanceOf(IndexOutOfBoundsException.class);
            } finally {
                Thread.setDefaultUncaughtExceptionHandler(usual);
            }
        }

        @Test
        void closingTheGridLeavesNoFutureWaiting() throws InterruptedException {
            List<Future<String>> futures = new ArrayList<>(List.of(running(blocker())));
            while (futures.size() < 10_000) {
                futures.add(executor.submit(blocker()));
            }

            grid.close();

            assertThatThrownBy(() -> executor.submit(blocker()).get()).isInstanceOf(RejectedExecutionException.class);
            executor.shutdown();
            assertThat(executor.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
            assertThat(futures).allMatch(Future::isDone);
        }
    }
}
