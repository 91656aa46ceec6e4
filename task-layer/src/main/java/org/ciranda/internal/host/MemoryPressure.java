package org.ciranda.internal.host;

import org.ciranda.task.policy.Sample;

/** Tells from one sample after another whether memory is short, and whose doing that is. */
final class MemoryPressure {
    /** The share of memory that is kept free for the owner. */
    static final double SPARE = 0.05;

    private static final double FULL = 0.98;

    /** How many samples tasks get to let go of what they took last. */
    private static final int GRACE_SAMPLES = 10;

    private final double limit;
    private double calmOwner;
    private double calmTasks;
    private int pressed;

    MemoryPressure(double limit) {
        this.limit = limit;
    }

    /** @param burst whether the node stands back for want of memory */
    MemoryShortage read(Sample sample, boolean burst) {
        double tasks = sample.tasks().memory();
        double owner = sample.owner().memory();
        pressed = burst ? pressed + 1 : 0;
        if (owner + tasks + SPARE <= 1) {
            calmOwner = owner;
            calmTasks = tasks;
        }
        boolean tasksGrew = tasks - calmTasks > Math.max(0, owner - calmOwner);
        if (tasks > limit) {
            return MemoryShortage.LIMIT;
        } else if (burst && (owner + tasks >= FULL || (tasksGrew && pressed > GRACE_SAMPLES))) {
            return tasksGrew ? MemoryShortage.TASKS : MemoryShortage.OWNER;
        }
        return MemoryShortage.NONE;
    }
}
