package org.ciranda.comm;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loop in real time, on an executor that has one thread. */
public final class ExecutorLoop implements Loop {
    private static final Logger LOG = LoggerFactory.getLogger(ExecutorLoop.class);

    private final ScheduledExecutorService thread;

    public ExecutorLoop(ScheduledExecutorService thread) {
        this.thread = thread;
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public long wallMicros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }

    @Override
    public void execute(Runnable action) {
        try {
            thread.execute(() -> run(action));
        } catch (RejectedExecutionException closed) {
            LOG.trace("The loop has ended, and with it whoever waited for this", closed);
        }
    }

    @Override
    public Timer schedule(Duration delay, Runnable action) {
        if (thread.isShutdown()) {
            return Timer.NONE;
        }
        Future<?> future = thread.schedule(() -> run(action), delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> future.cancel(false);
    }

    /** A scheduled executor would keep the exception in a future that nobody reads. */
    private static void run(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | Error bug) {
            LOG.error("A bug in Ciranda; please report it", bug);
        }
    }
}
