package org.ciranda.task.policy;

/** The settings of a job, as its submitter chose them. */
public interface JobSettingsView {
    /** The name of its allocation policy, with any parameters. */
    String allocation();

    /** The name of its verification policy, with any parameters. */
    String verification();

    /** Whether a task may be copied on purpose, and tried on another node when it throws. */
    boolean repeatable();

    /** How many attempts at a task may fail or be lost before the next one decides. */
    int retries();

    /** The longest that an attempt may run; 0 for no limit. */
    long timeoutMicros();

    int priority();

    /** Microseconds since 1970; the largest long if there is none. */
    long deadline();

    /** The share of wrong results that the job accepts. */
    double epsilon();

    /** The share of a processor that each task needs. */
    double cpu();

    /** Whether each task may start only once. */
    default boolean atMostOnce() {
        return retries() == 0;
    }

    /** Whether a task may have several attempts at a time. */
    default boolean allowsCopies() {
        return repeatable() && !atMostOnce();
    }
}
