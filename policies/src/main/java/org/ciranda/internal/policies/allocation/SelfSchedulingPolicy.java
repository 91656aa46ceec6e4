package org.ciranda.internal.policies.allocation;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Predicate;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/**
 * The policy {@code self-scheduling}: the keeper gives a node one task for each free slot. A result serves as the
 * request for the next task.
 */
public final class SelfSchedulingPolicy implements AllocationPolicy {
    @Override
    public String name() {
        return "self-scheduling";
    }

    @Override
    public String description() {
        return "an idle node asks the keeper for one task";
    }

    @Override
    public Allocator allocator(Board board) {
        IdleNodes idle = new IdleNodes(board);
        return new Allocator() {
            @Override
            public void allocate() {
                Iterator<? extends TaskView> tasks = board.waiting().iterator();
                if (!tasks.hasNext()) {
                    return;
                }
                for (NodeView node : idle.list()) {
                    while (IdleNodes.isIdle(node) && tasks.hasNext()) {
                        board.place(tasks.next(), node);
                    }
                }
            }

            @Override
            public Optional<NodeView> retryOn(Predicate<NodeView> suits) {
                return idle.list().stream().filter(suits).findFirst();
            }
        };
    }
}
