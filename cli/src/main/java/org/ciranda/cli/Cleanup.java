package org.ciranda.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Closes what a command has opened, last first, whether it ends by itself, by Ctrl-C or by SIGTERM. Thread-safe. */
final class Cleanup implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();
    private volatile boolean signalled;

    void alsoOnSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled = true;
            close();
        }));
    }

    @CanIgnoreReturnValue
    <T extends AutoCloseable> T add(T resource) {
        open.push(resource);
        return resource;
    }

    boolean wasSignalled() {
        return signalled;
    }

    /** Synchronized, so that a signal does not end the JVM while another thread is half-way through. */
    @Override
    public synchronized void close() {
        for (AutoCloseable resource; (resource = open.poll()) != null; ) {
            try {
                resource.close();
            } catch (Exception e) {
                Terminal.error("Could not clean up: " + e);
            }
        }
    }
}
