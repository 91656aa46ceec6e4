package org.ciranda.cli.common;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.ciranda.cli.output.Terminal;

/** Closes what a command has opened, last first, whether it ends by itself, by Ctrl-C or by SIGTERM. Thread-safe. */
public final class Cleanup implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();
    private volatile boolean signalled;

    void alsoOnSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled = true;
            exitAtNextInterrupt();
            close();
        }));
    }

    @CanIgnoreReturnValue
    public <T extends AutoCloseable> T add(T resource) {
        open.push(resource);
        return resource;
    }

    public boolean wasSignalled() {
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

    /** The JVM ignores a second Ctrl-C, so the system gets the signal back. Java has no supported way to do that. */
    private static void exitAtNextInterrupt() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("INT"),
                            handler.getField("SIG_DFL").get(null));
        } catch (ReflectiveOperationException e) {
            // Then cleaning up runs to its end.
        }
    }
}
