package org.ciranda.history;

/**
 * One run of a task on one node.
 *
 * @param started 0 if it has not started
 * @param ended 0 if it has not ended
 * @param stolenFrom empty if it was not stolen
 */
public record AttemptSummary(
        long task,
        String node,
        Status status,
        long queued,
        long started,
        long ended,
        String stolenFrom,
        boolean copy,
        String cause) {}
