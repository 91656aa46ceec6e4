package org.ciranda.history;

/**
 * The present state of a task.
 *
 * @param node where it ended or is running; otherwise empty
 * @param took the length of the deciding attempt
 * @param error a line that says why it failed, and then any stack trace; otherwise empty
 */
public record TaskSummary(long index, Status status, String node, long took, int attempts, String error) {}
