package org.ciranda.internal.policies.courtesy;

/** How long a burst will go on, and the entry of a program's table that says so. */
record Prediction(double seconds, Habit habit, int from, int to) {
    private static final double TOLERANCE = 10;

    void correct(long actual) {
        if (Math.abs(seconds - (double) actual) > TOLERANCE) {
            habit.correct(from, to, actual);
        }
    }
}
