package org.ciranda.internal.executor;

import java.util.Map;
import org.ciranda.internal.protocol.EndReason;

/**
 * What a node is doing.
 *
 * @param running attempts that have a slot
 * @param ended attempts since the node started, but for those that their keeper took back
 * @param peers the nodes that are one hop away
 */
public record NodeLoad(int slots, int running, int queued, Map<EndReason, Long> ended, int jobsKept, int peers) {}
