package org.ciranda.internal.host;

import org.ciranda.task.policy.Sample;

/** Decides from successive samples whether memory is short, and whether the owner or the tasks caused that. */
final class MemoryPressure {
    /** The share of memory that is kept free for the owner. */
    static final double SPARE = 0.05;

    private static final double FULL = 0.98;

    /** For how many samples the tasks may keep memory that they grew into. */
    private static final int GRACE_SAMPLES = 10;

    private final double limit;
    private double ownerBaseline;
    private double tasksBaseline;
    private int burstSamples;

    MemoryPressure(double limit) {
        this.limit = limit;
    }

    /** @param burst whether the node is yielding for lack of memory */
    MemoryShortage assess(Sample sample, boolean burst) {
        double tasks = sample.tasks().memory();
        double owner = sample.owner().memory();
        burstSamples = burst ? burstSamples + 1 : 0;
        if (owner + tasks + SPARE <= 1) {
            ownerBaseline = owner;
            tasksBaseline = tasks;
        }
        boolean tasksGrew = tasks - tasksBaseline > Math.max(0, owner - ownerBaseline);
        if (tasks > limit) {
            return MemoryShortage.LIMIT;
        } else if (burst && (owner + tasks >= FULL || (tasksGrew && burstSamples > GRACE_SAMPLES))) {
            return tasksGrew ? MemoryShortage.TASKS : MemoryShortage.OWNER;
        }
        return MemoryShortage.NONE;
    }
}
