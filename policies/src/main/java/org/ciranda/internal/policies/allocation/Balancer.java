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

/** The keeper's half of {@link Adaptive}: place what waits, then level the queues, then copy the stragglers. */
final class Balancer implements AllocationPolicy.Allocator {
    /** A steal takes three messages. A queue that will be empty within this many microseconds is left alone. */
    private static final double WORTH_A_STEAL = 2_000;

    /** How much faster a node must seem, for a copy to be worth its waste. Estimates from few tasks are rough. */
    private static final double WORTH_A_COPY = 1.7;

    private static final int MOST_ATTEMPTS = 3;

    private final Board board;
    private final Loads loads;

    Balancer(Board board) {
        this.board = board;
        this.loads = new Loads(board);
    }

    @Override
    public void allocate() {
        loads.beginPass();
        place();
        loads.takeChanges();
        loads.findStalled();
        if (loads.anyHungry()) {
            level();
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
        Iterator<Load> idle = loads.idle();
        Load target = null;
        long now = loads.now();
        for (TaskView task : tasks) {
            NodeView node = board.owner(task);
            boolean full = node.attempts().size() >= node.slots();
            if (full || (node.info().busy().isPresent() && (double) node.freeFor(now) < loads.length(task))) {
                if (target == null || !target.isIdle()) {
                    target = idle.hasNext() ? idle.next() : null;
                }
                node = target != null && (full || target.node.freeFor(now) > node.freeFor(now)) ? target.node : node;
            }
            board.place(task, node);
        }
    }

    private void level() {
        if (!loads.anyQueued()) {
            return;
        }
        for (Load thief : loads.someHungry(load -> !load.node.isStealing())) {
            Optional<Load> victim = loads.someQueued().stream()
                    .filter(load -> load != thief && load.node.isEligible() && load.spare(loads.now()) > 0)
                    .max(Comparator.comparingDouble(load -> load.attempts() / loads.rate(load)));
            if (victim.isEmpty()) {
                return;
            }
            int share = share(victim.get(), thief);
            if (share > 0 && board.steal(victim.get().node, thief.node, share)) {
                victim.get().askedToYield(loads.now());
            }
        }
    }

    /** As many as have both finish at the same time: half the queue, between equals. */
    private int share(Load victim, Load thief) {
        int spare = victim.spare(loads.now());
        double theirs = loads.rate(victim);
        double ours = loads.rate(thief);
        boolean stalled = victim.isStalled(loads.now());
        if (loads.mean.isKnown() && !stalled && spare * loads.mean.cost() / theirs < WORTH_A_STEAL) {
            return 0;
        }
        int level = (int) ((victim.attempts() * ours - thief.attempts() * theirs) / (ours + theirs));
        boolean sooner = thief.isIdle() && (stalled || loads.pace(thief) < victim.attempts() / theirs);
        return Math.min(spare, Math.max(level, sooner ? 1 : 0));
    }

    /** Nothing is queued anywhere, so the job ends when its slowest attempt does. */
    private void copyStragglers() {
        if (!loads.mean.isKnown()) {
            return;
        }
        List<Straggler> stragglers = new ArrayList<>();
        for (Load load : loads.someBusy()) {
            load.running().forEach(attempt -> stragglers.add(new Straggler(attempt, bestPace(attempt.task()))));
        }
        if (stragglers.isEmpty()) {
            return;
        }
        stragglers.sort(Comparator.comparingDouble(
                straggler -> -straggler.pace * straggler.attempt.task().cost()));
        for (Load helper : loads.someHungry(load -> load.isIdle() && !load.node.isStealing())) {
            for (Iterator<Straggler> each = stragglers.iterator(); each.hasNext() && helper.isIdle(); ) {
                TaskView task = each.next().attempt.task();
                if (bestPace(task) > WORTH_A_COPY * loads.pace(helper) && board.copy(task, helper.node)) {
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
        return live < MOST_ATTEMPTS ? best : 0;
    }
}
