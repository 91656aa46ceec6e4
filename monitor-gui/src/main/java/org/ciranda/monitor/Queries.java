package org.ciranda.monitor;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import javax.swing.SwingUtilities;
import org.ciranda.history.History;
import org.ciranda.history.JobSummary;
import org.ciranda.history.Status;
import org.jspecify.annotations.Nullable;

/** Runs the window's queries on background threads, and passes their results back to the Swing thread. */
final class Queries {
    private final History history;
    private final Consumer<String> onError;
    private final ExecutorService threads = Executors.newFixedThreadPool(
            3,
            new ThreadFactoryBuilder()
                    .setNameFormat("ciranda-monitor")
                    .setDaemon(true)
                    .build());
    private CompletableFuture<Void> answered = CompletableFuture.completedFuture(null);
    private int pending;

    /** {@code onError} receives the message of each query that fails, and an empty string for each that succeeds. */
    Queries(History history, Consumer<String> onError) {
        this.history = history;
        this.onError = onError;
    }

    <Q, A> Feed<Q, A> feed(BiFunction<History, Q, A> query, Consumer<A> show) {
        return new Feed<>(query, show);
    }

    /** Completes when no query is pending, or fails with the first query that fails. */
    CompletableFuture<Void> answered() {
        return answered;
    }

    void close() {
        threads.shutdownNow();
    }

    /**
     * Keeps one part of the window up to date. It runs at most one query at a time, and drops the result of an outdated
     * request.
     */
    final class Feed<Q, A> {
        private final BiFunction<History, Q, A> query;
        private final Consumer<A> show;
        private @Nullable Q request;
        private long version;
        private boolean stale;
        private boolean busy;
        private long nextQueryAt;

        private Feed(BiFunction<History, Q, A> query, Consumer<A> show) {
            this.query = query;
            this.show = show;
        }

        void request(Q next, JobSummary about) {
            request(next, about.status() == Status.RUNNING ? -about.elapsed() : about.revision());
        }

        /** Runs a new request at once. Repeats the same request only if its version has changed, and after a pause. */
        void request(Q next, long nextVersion) {
            boolean isNew = !next.equals(request);
            request = next;
            stale |= nextVersion != version;
            version = nextVersion;
            if (!busy && (isNew || (stale && System.nanoTime() - nextQueryAt >= 0))) {
                send(next);
            }
        }

        @SuppressWarnings("FutureReturnValueIgnored") // receive also gets the failures
        private void send(Q asked) {
            if (threads.isShutdown()) {
                return;
            }
            if (pending++ == 0) {
                answered = new CompletableFuture<>();
            }
            busy = true;
            stale = false;
            long began = System.nanoTime();
            CompletableFuture.supplyAsync(() -> query.apply(history, asked), threads)
                    .whenComplete((answer, failure) ->
                            SwingUtilities.invokeLater(() -> receive(asked, answer, failure, began)));
        }

        private void receive(Q asked, A answer, @Nullable Throwable failure, long began) {
            busy = false;
            // A costly query takes at most a quarter of the database's time.
            nextQueryAt = System.nanoTime() + 3 * (System.nanoTime() - began);
            try {
                if (failure != null) {
                    stale = true;
                    answered.completeExceptionally(failure);
                    onError.accept(DisplayFormats.firstLine(
                            String.valueOf(requireNonNull(failure.getCause()).getMessage())));
                } else if (asked.equals(request)) {
                    onError.accept("");
                    show.accept(answer);
                } else {
                    send(requireNonNull(request));
                }
            } finally {
                if (--pending == 0) {
                    answered.complete(null);
                }
            }
        }
    }
}
