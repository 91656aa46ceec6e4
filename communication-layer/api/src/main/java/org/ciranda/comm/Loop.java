package org.ciranda.comm;

import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * The one writer of a node's state, and its only source of time.
 *
 * <p>{@link #execute} may be called from any thread. All else in the core, unless it says otherwise, is called on the
 * loop and never blocks.
 */
public interface Loop extends Executor {
    /** Nanoseconds since some fixed moment. Every deadline uses this. */
    long nanos();

    /** Microseconds since 1970, for showing to people. It may jump, and differs between machines. */
    long wallMicros();

    Timer schedule(Duration delay, Runnable action);

    /** An action that is yet to run. */
    @FunctionalInterface
    interface Timer {
        Timer NONE = () -> {};

        void cancel();
    }
}
