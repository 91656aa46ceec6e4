package org.ciranda;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.ciranda.internal.worker.AttemptContext;

/** A wait for other tasks. If it is a task that waits, its slot runs other tasks until this is closed. */
final class SlotRelease implements AutoCloseable {
    private final Optional<AttemptContext> task = AttemptContext.current();

    SlotRelease() {
        FutureCompleter.beforeBlocking();
        task.ifPresent(attempt -> attempt.waiting(true));
    }

    /** Blocks until a future that cannot fail is complete. */
    static void await(CompletableFuture<Void> future) {
        if (future.isDone()) {
            return;
        }
        try (SlotRelease unused = new SlotRelease()) {
            future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GridException("Interrupted while waiting for a job", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        task.ifPresent(attempt -> attempt.waiting(false));
    }
}
