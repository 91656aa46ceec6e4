package org.ciranda.task;

import java.util.Map;

/**
 * What a node is doing.
 *
 * @param running attempts that have a slot
 * @param ended attempts since the node started, but for those that their keeper took back
 * @param peers the nodes that are one hop away
 */
public record Workload(int slots, int running, int queued, Map<Ending, Long> ended, int jobsKept, int peers) {}
