package org.ciranda.internal.keeper;

/** Where a task is in its life. {@link TaskTransitions} says how it gets from one state to the next. */
enum TaskState {
    /** Its input is still in the log. After a takeover, nodes may speak of a task before the keeper has read that. */
    UNREAD,
    /** It waits for the refs that it holds. */
    BLOCKED,
    /** It needs a node: for its first attempt, a retry, or a further vote. */
    PENDING,
    /** A node has an attempt at it. */
    LEASED,
    /** It has provisional results, and waits for a further vote or for the verification policy to decide. */
    VERIFYING,
    /** It has its one outcome. */
    ENDED
}
