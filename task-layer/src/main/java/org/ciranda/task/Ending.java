package org.ciranda.task;

/** How an attempt ended, as its node saw it. */
public enum Ending {
    RESULT,
    /** The task threw. */
    THREW,
    /** The result cannot be serialized, or is too large. No other node would do better. */
    UNSENDABLE,
    /** The node could not get as far as calling the function. */
    UNFIT,
    /** The worker process died. */
    CRASHED,
    TIMED_OUT,
    /** The node gave the attempt back, through no fault of the task. */
    RETURNED
}
