package org.ciranda.internal.executor;

/** How one attempt has spent its time in a slot, in microseconds; and so what moving it would cost. */
final class AttemptClock {
    private final long started;
    private final long startup;
    private long held;
    private long heldSince;
    private boolean holding;
    private long saved;
    private long saving;

    /** @param startup how long its worker took to get as far as calling it */
    AttemptClock(long started, long startup) {
        this.started = started;
        this.startup = startup;
    }

    long started() {
        return started;
    }

    boolean isHeld() {
        return holding;
    }

    void hold(boolean value, long now) {
        held = held(now);
        heldSince = now;
        holding = value;
    }

    /** In all. */
    long held(long now) {
        return holding ? held + now - heldSince : held;
    }

    long worked(long now) {
        return now - started - held(now);
    }

    /** The keeper has the checkpoint that was made after so much work, and took so long to say so. */
    void checkpointed(long work, long roundTrip) {
        saved = work;
        saving = roundTrip;
    }

    /** To give it back and send it on with its checkpoint, to start it there, and to redo what the checkpoint lacks. */
    long moveCost(long now) {
        return 2 * saving + startup + worked(now) - saved;
    }
}
