package org.ciranda.internal.policies.allocation;

import java.util.List;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/** Round robin: each of S nodes gets N/S tasks, whatever its slots or speed, and keeps them. */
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
            /** Starts anywhere, or small jobs would all go to the same few nodes. */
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
