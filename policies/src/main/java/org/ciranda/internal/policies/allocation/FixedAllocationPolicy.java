package org.ciranda.internal.policies.allocation;

import java.util.List;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/**
 * The policy {@code fixed}: round robin. Each node gets an equal share of the tasks, whatever its slots or speed, and
 * keeps them.
 */
public final class FixedAllocationPolicy implements AllocationPolicy {
    @Override
    public String name() {
        return "fixed";
    }

    @Override
    public String description() {
        return "every node gets an equal share of the tasks at the start";
    }

    @Override
    public Allocator allocator(Board board) {
        return new Allocator() {
            /** Starts at a random node, or all small jobs would go to the same few nodes. */
            private long turn = board.random().nextInt(Integer.MAX_VALUE);

            @Override
            public void allocate() {
                List<? extends NodeView> nodes = board.nodes();
                for (TaskView task : board.waiting()) {
                    board.place(task, nodes.get((int) (turn++ % nodes.size())));
                }
            }
        };
    }
}
