package org.ciranda.internal.executor;

/** How one attempt has spent its time in a slot, in microseconds; and so what moving it would cost. */
final class AttemptClock {
    private final long started;
    private final long startup;
    private long suspendedTotal;
    private long lastChange;
    private boolean suspended;
    private long checkpointedWork;
    private long checkpointRoundTrip;

    /** @param startup how long its worker took to get as far as calling it */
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

    /** In all. */
    long suspendedTime(long now) {
        return suspended ? suspendedTotal + now - lastChange : suspendedTotal;
    }

    long worked(long now) {
        return now - started - suspendedTime(now);
    }

    /** The keeper has the checkpoint that was made after so much work, and took so long to say so. */
    void checkpointed(long work, long roundTrip) {
        checkpointedWork = work;
        checkpointRoundTrip = roundTrip;
    }

    /** To give it back and send it on with its checkpoint, to start it there, and to redo what the checkpoint lacks. */
    long moveCost(long now) {
        return 2 * checkpointRoundTrip + startup + worked(now) - checkpointedWork;
    }
}
