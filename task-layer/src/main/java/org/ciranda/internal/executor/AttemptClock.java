package org.ciranda.internal.executor;

/** Tracks how long one attempt has run and been suspended, in microseconds, to estimate what moving it would cost. */
final class AttemptClock {
    private final long started;
    private final long startup;
    private long suspendedTotal;
    private long lastChange;
    private boolean suspended;
    private long checkpointedWork;
    private long checkpointRoundTrip;

    /** @param startup how long its worker took before it called the task */
    AttemptClock(long started, long startup) {
        this.started = started;
        this.startup = startup;
    }

    long started() {
        return started;
    }

    boolean isSuspended() {
        return suspended;
    }

    void setSuspended(boolean value, long now) {
        suspendedTotal = suspendedTime(now);
        lastChange = now;
        suspended = value;
    }

    /** The total over all its suspensions. */
    long suspendedTime(long now) {
        return suspended ? suspendedTotal + now - lastChange : suspendedTotal;
    }

    long worked(long now) {
        return now - started - suspendedTime(now);
    }

    /**
     * The keeper has stored a checkpoint that was taken after this much work, and confirmed it after this round trip.
     */
    void checkpointed(long work, long roundTrip) {
        checkpointedWork = work;
        checkpointRoundTrip = roundTrip;
    }

    /**
     * The time to send the attempt back and on with its checkpoint, start it there, and redo the work since the
     * checkpoint.
     */
    long moveCost(long now) {
        return 2 * checkpointRoundTrip + startup + worked(now) - checkpointedWork;
    }
}
