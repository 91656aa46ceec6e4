package org.ciranda.internal.policies.allocation;

import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;

/**
 * Ciranda's own policy. Tasks land by hash, and idle nodes steal; but the keeper, which hears of every result anyway,
 * tells them from whom and how much. So no steal is a guess, and a node with nothing to take sends nothing.
 */
public final class AdaptiveAllocationPolicy implements AllocationPolicy {
    @Override
    public String name() {
        return "adaptive";
    }

    @Override
    public String description() {
        return "nodes about to run dry steal a share of the longest queue; at the end, faster nodes copy from slower ones";
    }

    @Override
    public Allocator allocator(Board board) {
        return new AdaptiveAllocator(board);
    }
}
