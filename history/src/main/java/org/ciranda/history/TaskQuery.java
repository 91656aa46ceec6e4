package org.ciranda.history;

import org.jspecify.annotations.Nullable;

/**
 * Which of a job's tasks to list, and in what order. Tasks that are neither running nor ended have nothing to sort by
 * but their index, and come last in the other orders.
 *
 * @param status null for any
 * @param text the start of a node's id, or part of an error; empty for any
 */
public record TaskQuery(@Nullable Status status, String text, Order order, boolean descending) {
    public static final TaskQuery ALL = new TaskQuery(null, "", Order.INDEX, false);

    /** What to sort by. */
    public enum Order {
        INDEX,
        STATUS,
        NODE,
        TOOK,
        ATTEMPTS,
        ERROR
    }
}
