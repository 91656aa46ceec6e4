package org.ciranda.internal.policies.allocation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;

/** The nodes that have fewer of a job's attempts than slots, for policies that never let a queue form. */
final class IdleNodes {
    private final Board board;
    private final Random random;
    private final Set<NodeView> idle = new LinkedHashSet<>();

    IdleNodes(Board board) {
        this.board = board;
        this.random = new Random(board.random().nextLong());
    }

    static boolean isIdle(NodeView node) {
        return node.isEligible() && node.attempts().size() < node.slots();
    }

    /** Returns the idle nodes, in the order in which they became idle. */
    List<NodeView> list() {
        List<NodeView> changed = new ArrayList<>(board.changed());
        // At first the nodes come in the order of their ids, which would give every small job the same few nodes.
        Collections.shuffle(changed, random);
        idle.addAll(changed);
        idle.removeIf(node -> !isIdle(node));
        return List.copyOf(idle);
    }
}
