package org.ciranda.internal.policies.allocation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.ciranda.event.AttemptState;
import org.ciranda.internal.protocol.WeeklyHours;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;

/** Every node's {@link Load} in one job, filed so that the {@link Balancer} finds those that it needs without a search. */
final class Loads {
    /** How many nodes a choice looks at. In a lab that is all of them, and in a huge grid it keeps a pass cheap. */
    private static final int SAMPLE = 32;

    /** Until one has ended, tasks are taken to be long. */
    private static final double UNKNOWN_LENGTH = WeeklyHours.HOUR_MICROS;

    private static final long REVIEW_MICROS = 200_000;

    final Mean mean = new Mean();

    private final Board board;
    private final Map<NodeView, Load> byNode = new HashMap<>();
    private final Set<Load> hungry = new LinkedHashSet<>();
    private final Set<Load> queued = new LinkedHashSet<>();
    private final Set<Load> busy = new LinkedHashSet<>();
    private long now;
    private long reviewed;

    Loads(Board board) {
        this.board = board;
    }

    void beginPass() {
        now = board.now();
        takeChanges();
    }

    /** When this pass began. */
    long now() {
        return now;
    }

    void takeChanges() {
        for (NodeView node : board.changed()) {
            Load load = of(node);
            load.changed(now);
            file(hungry, load, load.isHungry());
            file(queued, load, load.attempts() > node.slots());
            file(busy, load, load.attempts() > 0);
        }
    }

    /** A node that stalls says nothing, so it has to be looked for. */
    void findStalled() {
        if (Math.abs(now - reviewed) >= REVIEW_MICROS) {
            reviewed = now;
            busy.forEach(load -> file(
                    queued,
                    load,
                    load.node.isEligible() && (load.attempts() > load.node.slots() || load.spare(now) > 0)));
        }
    }

    void ended(AttemptView attempt) {
        if (attempt.started() != 0 && attempt.state() != AttemptState.LOST) {
            double took = (double) (attempt.ended() - attempt.started());
            double logPace = Mean.logPace(took, attempt.task().cost());
            if (attempt.state() == AttemptState.CANCELLED) {
                of(attempt.node()).recordUnfinished(logPace, mean);
            } else {
                of(attempt.node()).record(logPace);
                mean.add(took, attempt.task().cost(), logPace);
            }
        }
    }

    Load of(NodeView node) {
        return byNode.computeIfAbsent(node, Load::new);
    }

    boolean anyHungry() {
        return !hungry.isEmpty();
    }

    boolean anyQueued() {
        return !queued.isEmpty();
    }

    List<Load> someQueued() {
        return sample(queued);
    }

    List<Load> someBusy() {
        return sample(busy);
    }

    /** The idle come first, and the fastest first among them. */
    List<Load> someHungry(Predicate<Load> able) {
        return sample(hungry).stream()
                .filter(load -> load.node.isEligible() && able.test(load))
                .sorted(Comparator.comparing((Load load) -> !load.isIdle()).thenComparingDouble(this::pace))
                .toList();
    }

    /** Those that are likely to stay free longest come first, of as many as a lab has. */
    Iterator<Load> idle() {
        Iterable<Load> idle = Iterables.filter(hungry, load -> load.isIdle() && load.node.isEligible());
        List<Load> first = Lists.newArrayList(Iterables.limit(idle, SAMPLE));
        first.sort(Comparator.comparingLong(load -> -load.node.freeFor(now)));
        return Iterators.filter(Iterables.concat(first, idle).iterator(), Load::isIdle);
    }

    double length(TaskView task) {
        return mean.isKnown() ? mean.pace() * task.cost() : UNKNOWN_LENGTH;
    }

    double pace(Load load) {
        return load.pace(mean, now);
    }

    double rate(Load load) {
        return load.node.slots() / pace(load);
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

    private static void file(Set<Load> set, Load load, boolean belongs) {
        if (belongs) {
            set.add(load);
        } else {
            set.remove(load);
        }
    }
}
