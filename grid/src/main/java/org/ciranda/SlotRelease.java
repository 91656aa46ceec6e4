package org.ciranda;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.ciranda.internal.worker.AttemptContext;
import org.jspecify.annotations.Nullable;

/** A wait for other tasks. If it is a task that waits, its slot is lent out meanwhile. */
final class SlotRelease implements AutoCloseable {
    private final Optional<AttemptContext> task = AttemptContext.current();

    /** On a thread that completes futures: how it passes the rest of them on, before it blocks. */
    static final ThreadLocal<@Nullable Runnable> RELIEF = new ThreadLocal<>();

    SlotRelease() {
        Optional.ofNullable(RELIEF.get()).ifPresent(Runnable::run);
        task.ifPresent(execution -> execution.waiting(true));
    }

    @Override
    public void close() {
        task.ifPresent(execution -> execution.waiting(false));
    }

    /** Waits on a monitor that the caller holds. */
    static void on(Object monitor, BooleanSupplier condition) {
        if (condition.getAsBoolean()) {
            return;
        }
        try (SlotRelease unused = new SlotRelease()) {
            while (!condition.getAsBoolean()) {
                monitor.wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GridException("Interrupted while waiting for a job", e);
        }
    }
}
