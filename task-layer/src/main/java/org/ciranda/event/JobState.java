package org.ciranda.event;

/** Where a job is in its life. All but the first are final. */
public enum JobState {
    RUNNING,
    /** Every task has an outcome, which may be a failure. */
    FINISHED,
    CANCELLED,
    /** It could not go on, say because its inputs could not be read. */
    FAILED
}
