package org.ciranda.task.policy;

import org.ciranda.event.AttemptState;

/** An attempt, as its keeper sees it. Times are microseconds, and 0 for what has not happened. */
public interface AttemptView {
    TaskView task();

    NodeView node();

    /** The keeper hears of a start only once the attempt has run for a few milliseconds. */
    AttemptState state();

    boolean isCopy();

    long queued();

    long started();

    long ended();
}
