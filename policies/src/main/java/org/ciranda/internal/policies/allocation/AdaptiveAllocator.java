package org.ciranda.internal.policies.allocation;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/** The keeper's half of {@link AdaptiveAllocationPolicy}: place what waits, then level the queues, then copy the stragglers. */
final class AdaptiveAllocator implements AllocationPolicy.Allocator {
    /** A steal takes three messages. A queue that will be empty within this many microseconds is left alone. */
    private static final double MIN_STEAL_MICROS = 2_000;

    /** How much faster a node must seem, for a copy to be worth its waste. Estimates from few tasks are rough. */
    private static final double MIN_COPY_SPEEDUP = 1.7;

    private static final int MAX_ATTEMPTS = 3;

    private final Board board;
    private final NodeLoadIndex loads;

    AdaptiveAllocator(Board board) {
        this.board = board;
        this.loads = new NodeLoadIndex(board);
    }

    @Override
    public void allocate() {
        loads.beginPass();
        place();
        loads.takeChanges();
        loads.findStalled();
        if (loads.anyNeedsWork()) {
            balanceQueues();
            if (!loads.anyQueued() && board.settings().allowsCopies()) {
                copyStragglers();
            }
        }
    }

    @Override
    public void ended(AttemptView attempt) {
        loads.ended(attempt);
    }

    /**
     * By hash; but no task joins a queue while some node is idle, and the costliest go first, lest one come last. Nor does
     * one go to a node whose owner is likely to be back before it ends, while an idle node is likely to stay free longer.
     */
    private void place() {
        List<TaskView> tasks = Lists.newArrayList(board.waiting());
        if (tasks.isEmpty()) {
            return;
        }
        tasks.sort(Comparator.comparingDouble(task -> -task.cost()));
        Iterator<NodeLoadEstimate> idle = loads.idle();
        NodeLoadEstimate target = null;
        long now = loads.now();
        for (TaskView task : tasks) {
            NodeView node = board.owner(task);
            boolean full = node.attempts().size() >= node.slots();
            if (full || (node.info().busy().isPresent() && (double) node.freeFor(now) < loads.expectedMicros(task))) {
                if (target == null || !target.isIdle()) {
                    target = idle.hasNext() ? idle.next() : null;
                }
                node = target != null && (full || target.node.freeFor(now) > node.freeFor(now)) ? target.node : node;
            }
            board.place(task, node);
        }
    }

    private void balanceQueues() {
        if (!loads.anyQueued()) {
            return;
        }
        for (NodeLoadEstimate thief : loads.someNeedingWork(load -> !load.node.isStealing())) {
            Optional<NodeLoadEstimate> victim = loads.someQueued().stream()
                    .filter(load -> load != thief && load.node.isEligible() && load.stealable(loads.now()) > 0)
                    .max(Comparator.comparingDouble(load -> load.attempts() / loads.rate(load)));
            if (victim.isEmpty()) {
                return;
            }
            int share = stealCount(victim.get(), thief);
            if (share > 0 && board.steal(victim.get().node, thief.node, share)) {
                victim.get().stealRequested(loads.now());
            }
        }
    }

    /** As many as have both finish at the same time: half the queue, between equals. */
    private int stealCount(NodeLoadEstimate victim, NodeLoadEstimate thief) {
        int spare = victim.stealable(loads.now());
        double theirs = loads.rate(victim);
        double ours = loads.rate(thief);
        boolean stalled = victim.isStalled(loads.now());
        if (loads.taskTimes.isKnown() && !stalled && spare * loads.taskTimes.cost() / theirs < MIN_STEAL_MICROS) {
            return 0;
        }
        int level = (int) ((victim.attempts() * ours - thief.attempts() * theirs) / (ours + theirs));
        boolean sooner = thief.isIdle() && (stalled || loads.pace(thief) < victim.attempts() / theirs);
        return Math.min(spare, Math.max(level, sooner ? 1 : 0));
    }

    /** Nothing is queued anywhere, so the job ends when its slowest attempt does. */
    private void copyStragglers() {
        if (!loads.taskTimes.isKnown()) {
            return;
        }
        List<Straggler> stragglers = new ArrayList<>();
        for (NodeLoadEstimate load : loads.someBusy()) {
            load.running().forEach(attempt -> stragglers.add(new Straggler(attempt, bestPace(attempt.task()))));
        }
        if (stragglers.isEmpty()) {
            return;
        }
        stragglers.sort(Comparator.comparingDouble(
                straggler -> -straggler.pace * straggler.attempt.task().cost()));
        for (NodeLoadEstimate helper : loads.someNeedingWork(load -> load.isIdle() && !load.node.isStealing())) {
            for (Iterator<Straggler> each = stragglers.iterator(); each.hasNext() && helper.isIdle(); ) {
                TaskView task = each.next().attempt.task();
                if (bestPace(task) > MIN_COPY_SPEEDUP * loads.pace(helper) && board.copy(task, helper.node)) {
                    each.remove();
                }
            }
        }
    }

    private record Straggler(AttemptView attempt, double pace) {}

    /** Of the nodes that have the task; 0 if it has attempts enough. */
    private double bestPace(TaskView task) {
        double best = Double.MAX_VALUE;
        int live = 0;
        for (AttemptView attempt : task.attempts()) {
            if (attempt.ended() == 0) {
                live++;
                best = Math.min(best, loads.pace(loads.of(attempt.node())));
            }
        }
        return live < MAX_ATTEMPTS ? best : 0;
    }
}
