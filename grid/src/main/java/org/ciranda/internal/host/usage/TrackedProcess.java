package org.ciranda.internal.host.usage;

import org.ciranda.internal.host.usage.SystemStats.Reading;

/** A process, as it was last read. */
final class TrackedProcess {
    /** A process counts as active for this many samples after it last ran, since it will probably run again. */
    private static final int ACTIVE_SAMPLES = 5;

    final int id;
    Reading last;
    ProcessOwner owner = ProcessOwner.OWNER;

    /** The ticks that earlier samples have reported. */
    private long reportedTicks;

    private int activeSamplesLeft = ACTIVE_SAMPLES;

    TrackedProcess(int id, Reading first) {
        this.id = id;
        this.last = first;
    }

    /**
     * Ciranda's processes always count as active, since any use of theirs that is missed would count as the owner's.
     */
    boolean isActive() {
        return owner != ProcessOwner.OWNER || activeSamplesLeft > 0;
    }

    long unreportedTicks() {
        return Math.max(0, last.ticks() - reportedTicks);
    }

    /** Returns the ticks since the previous sample. */
    long takeTicks() {
        long ticks = unreportedTicks();
        reportedTicks = last.ticks();
        // A single tick is just an idle process's timer.
        activeSamplesLeft = ticks > 1 ? ACTIVE_SAMPLES : Math.max(0, activeSamplesLeft - 1);
        return ticks;
    }

    /** The system has added all of an ended child's ticks to this process, and some of them were already reported. */
    void childEnded(TrackedProcess child) {
        reportedTicks += child.reportedTicks;
    }
}
