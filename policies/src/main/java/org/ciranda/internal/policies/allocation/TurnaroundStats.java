package org.ciranda.internal.policies.allocation;

/**
 * The time from placing a task to its result, for a unit of cost. It is a moving mean and deviation, as TCP keeps for
 * round trips.
 */
final class TurnaroundStats {
    private static final int AVERAGING_WINDOW = 8;

    private long count;
    private double mean;
    private double deviation;

    void record(double micros) {
        double gain = 1.0 / Math.min(++count, AVERAGING_WINDOW);
        if (count > 1) {
            deviation += gain * (Math.abs(micros - mean) - deviation);
        }
        mean += gain * (micros - mean);
    }

    long count() {
        return count;
    }

    /** Adds part of the deviation, so that the steadier of two equally fast nodes wins. */
    double pessimisticMean() {
        return mean + deviation / 2;
    }
}
