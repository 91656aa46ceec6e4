package org.ciranda.internal.policies.allocation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/**
 * Runs {@link RankedAllocationPolicy} for one job: the best idle node gets the largest waiting task, and so on down
 * both lists.
 */
final class RankedAllocator implements AllocationPolicy.Allocator {
    /** One sort yields the largest eighth of the waiting tasks, so that they are not sorted for every placement. */
    private static final int SHORTLIST_DIVISOR = 8;

    private record ScoredNode(NodeView node, double score) {}

    private final Board board;
    private final NodeScores scores;
    private final IdleNodes idle;
    private final Deque<TaskView> largest = new ArrayDeque<>();

    RankedAllocator(Board board, NodeScores scores) {
        this.board = board;
        this.scores = scores;
        this.idle = new IdleNodes(board);
    }

    @Override
    public void allocate() {
        scores.samplePresence();
        if (Iterables.isEmpty(board.waiting())) {
            return;
        }
        for (NodeView node : bestFirst()) {
            while (IdleNodes.isIdle(node)) {
                if (largest.isEmpty() && !refillShortlist()) {
                    return;
                }
                board.place(largest.remove(), node);
            }
        }
    }

    @Override
    public Optional<NodeView> retryOn(Predicate<NodeView> suits) {
        return bestFirst().stream().filter(suits).findFirst();
    }

    @Override
    public void ended(AttemptView attempt) {
        scores.ended(attempt);
    }

    @Override
    public void voted(NodeView node, boolean won) {
        scores.voted(node, won);
    }

    @Override
    public double rank(NodeView node) {
        return scores.of(node);
    }

    private List<NodeView> bestFirst() {
        return idle.list().stream()
                .map(node -> new ScoredNode(node, scores.of(node)))
                .sorted(Comparator.comparingDouble(ScoredNode::score).reversed())
                .map(ScoredNode::node)
                .toList();
    }

    /** Returns whether any task waits. */
    private boolean refillShortlist() {
        List<? extends TaskView> waiting = Streams.stream(board.waiting())
                .sorted(Comparator.comparingDouble(TaskView::cost).reversed())
                .toList();
        return largest.addAll(waiting.subList(0, (waiting.size() + SHORTLIST_DIVISOR - 1) / SHORTLIST_DIVISOR));
    }
}
