package org.ciranda.internal.policies.allocation;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.event.AttemptState;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.NodeView;

/** What one node has to do of a job, and how fast it has been at it. Times are microseconds. */
final class Load {
    /** A node that shows no sign of work for this long is busy with something else. */
    private static final long STALLED = 200_000;

    /** Older attempts fade over about this many, since a desktop's speed changes. */
    private static final double MEMORY = 64;

    /** How much nodes are expected to differ, in the logarithm of their pace. */
    private static final double NODE_VARIANCE = 0.25;

    final NodeView node;
    private double logs;
    private double count;
    private long changed;
    private boolean asked;

    Load(NodeView node) {
        this.node = node;
    }

    int attempts() {
        return node.attempts().size();
    }

    boolean isIdle() {
        return attempts() < node.slots();
    }

    /** Whether it has nothing queued. */
    boolean isHungry() {
        return node.isEligible() && attempts() <= node.slots();
    }

    void changed(long now) {
        changed = now;
        asked = false;
    }

    /** It is not asked again until its queue changes, or for a while: what we took for queued may have started. */
    void askedToYield(long now) {
        changed = now;
        asked = true;
    }

    /** The attempts that a thief could have. */
    int spare(long now) {
        boolean stalled = isStalled(now);
        if (node.isStealing() || (asked && !stalled)) {
            return 0;
        }
        return attempts() - (stalled ? running().size() : Math.min(attempts(), node.slots()));
    }

    boolean isStalled(long now) {
        return Math.abs(now - changed) > STALLED;
    }

    /** Its queue is first in, first out, so what runs is at the front. */
    List<AttemptView> running() {
        List<AttemptView> running = new ArrayList<>();
        for (AttemptView attempt : Iterables.limit(node.attempts(), 2 * node.slots())) {
            if (attempt.state() == AttemptState.RUNNING) {
                running.add(attempt);
            }
        }
        return running;
    }

    void record(double logPace) {
        logs += logPace - logs / MEMORY;
        count += 1 - count / MEMORY;
    }

    /** An attempt that was cut short says only that it would have taken longer, which is news if it had taken long already. */
    void recordUnfinished(double logPace, Mean mean) {
        if (logPace > estimate(logs, count, mean)) {
            record(logPace);
        }
    }

    /** The time that it takes for a unit of cost. What is running counts too, so a node that finishes nothing is soon known to be slow. */
    double pace(Mean mean, long now) {
        if (!mean.isKnown()) {
            return 1;
        }
        double sum = logs;
        double seen = count;
        for (AttemptView attempt : running()) {
            double logPace = Mean.logPace(
                    (double) (now - attempt.started()), attempt.task().cost());
            if (logPace > estimate(sum, seen, mean)) {
                sum += logPace;
                seen++;
            }
        }
        return mean.pace() * Math.exp(estimate(sum, seen, mean) - mean.log());
    }

    /** The more that tasks differ, the more of them it takes to tell a node from the average. */
    private static double estimate(double sum, double seen, Mean mean) {
        double prior = 1 + mean.variance() / NODE_VARIANCE;
        return (sum + prior * mean.log()) / (seen + prior);
    }
}
