package org.ciranda.internal.host.usage;

import org.ciranda.internal.host.usage.SystemStats.Reading;

/** A process, as it was last read. */
final class TrackedProcess {
    /** A program that rests for a moment is likely to go on. */
    private static final int ACTIVE_SAMPLES = 5;

    final int id;
    Reading last;
    ProcessOwner owner = ProcessOwner.OWNER;

    /** The ticks that earlier samples have told of. */
    private long reportedTicks;

    private int activeSamplesLeft = ACTIVE_SAMPLES;

    TrackedProcess(int id, Reading first) {
        this.id = id;
        this.last = first;
    }

    /** Ciranda's processes always are, since what they are not seen to use is taken for the owner's. */
    boolean isActive() {
        return owner != ProcessOwner.OWNER || activeSamplesLeft > 0;
    }

    long unreportedTicks() {
        return Math.max(0, last.ticks() - reportedTicks);
    }

    /** The ticks since the sample before. */
    long takeTicks() {
        long ticks = unreportedTicks();
        reportedTicks = last.ticks();
        // A single tick is a sleeper's timer.
        activeSamplesLeft = ticks > 1 ? ACTIVE_SAMPLES : Math.max(0, activeSamplesLeft - 1);
        return ticks;
    }

    /** The system has added all of an ended child's ticks to ours, and some of them were told already. */
    void childEnded(TrackedProcess child) {
        reportedTicks += child.reportedTicks;
    }
}
