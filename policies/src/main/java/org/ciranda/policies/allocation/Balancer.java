package org.ciranda.policies.allocation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.ciranda.event.AttemptState;
import org.ciranda.task.Week;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/** The keeper's half of {@link Adaptive}: place what waits, then level the queues, then copy the stragglers. */
final class Balancer implements AllocationPolicy.Allocator {
    /** How many nodes a choice looks at. In a lab that is all of them, and in a huge grid it keeps a pass cheap. */
    private static final int SAMPLE = 32;

    /** A steal takes three messages. A queue that will be empty within this many microseconds is left alone. */
    private static final double WORTH_A_STEAL = 2_000;

    /** How much faster a node must seem, for a copy to be worth its waste. Estimates from few tasks are rough. */
    private static final double WORTH_A_COPY = 1.7;

    /** Until one has ended, tasks are taken to be long. */
    private static final double UNKNOWN_LENGTH = Week.HOUR_MICROS;

    private static final int MOST_ATTEMPTS = 3;
    private static final long REVIEW_MICROS = 200_000;

    private final Board board;
    private final Map<NodeView, Load> loads = new HashMap<>();
    private final Set<Load> hungry = new LinkedHashSet<>();
    private final Set<Load> queued = new LinkedHashSet<>();
    private final Set<Load> busy = new LinkedHashSet<>();
    private final Mean mean = new Mean();
    private long now;
    private long reviewed;

    Balancer(Board board) {
        this.board = board;
    }

    @Override
    public void allocate() {
        now = board.now();
        takeChanges();
        place();
        takeChanges();
        if (Math.abs(now - reviewed) >= REVIEW_MICROS) {
            // A node that stalls says nothing, so it has to be looked for.
            reviewed = now;
            busy.forEach(load -> file(
                    queued,
                    load,
                    load.node.isEligible() && (load.attempts() > load.node.slots() || load.spare(now) > 0)));
        }
        if (!hungry.isEmpty()) {
            level();
            if (queued.isEmpty() && board.terms().allowsCopies()) {
                copyStragglers();
            }
        }
    }

    @Override
    public void ended(AttemptView attempt) {
        if (attempt.started() != 0 && attempt.state() != AttemptState.LOST) {
            double took = (double) (attempt.ended() - attempt.started());
            double logPace = Mean.logPace(took, attempt.task().cost());
            if (attempt.state() == AttemptState.CANCELLED) {
                load(attempt.node()).recordUnfinished(logPace, mean);
            } else {
                load(attempt.node()).record(logPace);
                mean.add(took, attempt.task().cost(), logPace);
            }
        }
    }

    private void takeChanges() {
        for (NodeView node : board.changed()) {
            Load load = load(node);
            load.changed(now);
            file(hungry, load, load.isHungry());
            file(queued, load, load.attempts() > node.slots());
            file(busy, load, load.attempts() > 0);
        }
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
        Iterator<Load> idle = idleNodes();
        Load target = null;
        for (TaskView task : tasks) {
            NodeView node = board.owner(task);
            boolean full = node.attempts().size() >= node.slots();
            if (full || (node.info().busy().isPresent() && (double) node.freeFor(now) < length(task))) {
                if (target == null || !target.isIdle()) {
                    target = idle.hasNext() ? idle.next() : null;
                }
                node = target != null && (full || target.node.freeFor(now) > node.freeFor(now)) ? target.node : node;
            }
            board.place(task, node);
        }
    }

    /** Those that are likely to stay free longest come first, of as many as a lab has. */
    private Iterator<Load> idleNodes() {
        Iterable<Load> idle = Iterables.filter(hungry, load -> load.isIdle() && load.node.isEligible());
        List<Load> first = Lists.newArrayList(Iterables.limit(idle, SAMPLE));
        first.sort(Comparator.comparingLong(load -> -load.node.freeFor(now)));
        return Iterators.filter(Iterables.concat(first, idle).iterator(), Load::isIdle);
    }

    private double length(TaskView task) {
        return mean.isKnown() ? mean.pace() * task.cost() : UNKNOWN_LENGTH;
    }

    private void level() {

        if (queued.isEmpty()) {
            return;
        }
        for (Load thief : fastestFirst(hungry, load -> !load.node.isStealing())) {
            Optional<Load> victim = sample(queued).stream()
                    .filter(load -> load != thief && load.node.isEligible() && load.spare(now) > 0)
                    .max(Comparator.comparingDouble(load -> load.attempts() / rate(load)));
            if (victim.isEmpty()) {
                return;
            }
            int share = share(victim.get(), thief);
            if (share > 0 && board.steal(victim.get().node, thief.node, share)) {
                victim.get().askedToYield(now);
            }
        }
    }

    /** As many as have both finish at the same time: half the queue, between equals. */
    private int share(Load victim, Load thief) {
        int spare = victim.spare(now);
        double theirs = rate(victim);
        double ours = rate(thief);
        boolean stalled = victim.isStalled(now);
        if (mean.isKnown() && !stalled && spare * mean.cost() / theirs < WORTH_A_STEAL) {
            return 0;
        }
        int level = (int) ((victim.attempts() * ours - thief.attempts() * theirs) / (ours + theirs));
        boolean sooner = thief.isIdle() && (stalled || pace(thief) < victim.attempts() / theirs);
        return Math.min(spare, Math.max(level, sooner ? 1 : 0));
    }

    /** Nothing is queued anywhere, so the job ends when its slowest attempt does. */
    private void copyStragglers() {
        if (!mean.isKnown()) {
            return;
        }
        List<Straggler> stragglers = new ArrayList<>();
        for (Load load : sample(busy)) {
            load.running().forEach(attempt -> stragglers.add(new Straggler(attempt, bestPace(attempt.task()))));
        }
        if (stragglers.isEmpty()) {
            return;
        }
        stragglers.sort(Comparator.comparingDouble(
                straggler -> -straggler.pace * straggler.attempt.task().cost()));
        for (Load helper : fastestFirst(hungry, load -> load.isIdle() && !load.node.isStealing())) {
            for (Iterator<Straggler> each = stragglers.iterator(); each.hasNext() && helper.isIdle(); ) {
                TaskView task = each.next().attempt.task();
                if (bestPace(task) > WORTH_A_COPY * pace(helper) && board.copy(task, helper.node)) {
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
                best = Math.min(best, pace(load(attempt.node())));
            }
        }
        return live < MOST_ATTEMPTS ? best : 0;
    }

    private List<Load> fastestFirst(Set<Load> nodes, Predicate<Load> able) {
        return sample(nodes).stream()
                .filter(load -> load.node.isEligible() && able.test(load))
                .sorted(Comparator.comparing((Load load) -> !load.isIdle()).thenComparingDouble(this::pace))
                .toList();
    }

    /** Takes the first few, and sends them to the back so that every node has its turn. */
    private static List<Load> sample(Set<Load> nodes) {
        List<Load> first = Lists.newArrayList(Iterables.limit(nodes, SAMPLE));
        if (nodes.size() > SAMPLE) {
            first.forEach(nodes::remove);
            nodes.addAll(first);
        }
        return first;
    }

    private double pace(Load load) {
        return load.pace(mean, now);
    }

    private double rate(Load load) {
        return load.node.slots() / pace(load);
    }

    private Load load(NodeView node) {
        return loads.computeIfAbsent(node, Load::new);
    }

    private static void file(Set<Load> set, Load load, boolean belongs) {
        if (belongs) {
            set.add(load);
        } else {
            set.remove(load);
        }
    }
}
