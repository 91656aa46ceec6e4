package org.ciranda.benchmarks;

/**
 * How long the workloads run.
 *
 * @param warmUp seconds, for new processes
 * @param shortWarmUp seconds, for processes that another workload has warmed
 * @param timeout the seconds for which a job is waited for after a fault
 * @param shrink by how much the sizes of jobs are divided
 */
record Effort(double warmUp, double shortWarmUp, int rounds, int timeout, int shrink) {
    static final Effort FULL = new Effort(25, 5, 5, 20, 1);

    /** Shows that a workload works. Its figures mean nothing. */
    static final Effort QUICK = new Effort(1, 0.5, 1, 15, 5);

    /** A size or a count, which is at least 1. */
    int scaled(int full) {
        return Math.max(1, full / shrink);
    }
}
