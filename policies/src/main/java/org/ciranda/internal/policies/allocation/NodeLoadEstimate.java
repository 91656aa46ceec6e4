package org.ciranda.internal.policies.allocation;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.event.AttemptState;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.NodeView;

/** What one node has to do of a job, and how fast it has been at it. Times are microseconds. */
final class NodeLoadEstimate {
    /** A node that shows no sign of work for this long is busy with something else. */
    private static final long STALL_MICROS = 200_000;

    /** Older attempts fade over about this many, since a desktop's speed changes. */
    private static final double AVERAGING_WINDOW = 64;

    /** How much nodes are expected to differ, in the logarithm of their pace. */
    private static final double NODE_VARIANCE = 0.25;

    final NodeView node;
    private double logPaceSum;
    private double count;
    private long changedAt;
    private boolean stealPending;

    NodeLoadEstimate(NodeView node) {
        this.node = node;
    }

    int attempts() {
        return node.attempts().size();
    }

    boolean isIdle() {
        return attempts() < node.slots();
    }

    /** Whether it has nothing queued. */
    boolean needsWork() {
        return node.isEligible() && attempts() <= node.slots();
    }

    void markChanged(long now) {
        changedAt = now;
        stealPending = false;
    }

    /** It is not asked again until its queue changes, or for a while: what we took for queued may have started. */
    void stealRequested(long now) {
        changedAt = now;
        stealPending = true;
    }

    /** The attempts that a thief could have. */
    int stealable(long now) {
        boolean stalled = isStalled(now);
        if (node.isStealing() || (stealPending && !stalled)) {
            return 0;
        }
        return attempts() - (stalled ? running().size() : Math.min(attempts(), node.slots()));
    }

    boolean isStalled(long now) {
        return Math.abs(now - changedAt) > STALL_MICROS;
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
        logPaceSum += logPace - logPaceSum / AVERAGING_WINDOW;
        count += 1 - count / AVERAGING_WINDOW;
    }

    /** An attempt that was cut short says only that it would have taken longer, which is news if it had taken long already. */
    void recordUnfinished(double logPace, TaskTimeStats taskTimes) {
        if (logPace > estimate(logPaceSum, count, taskTimes)) {
            record(logPace);
        }
    }

    /** The time that it takes for a unit of cost. What is running counts too, so a node that finishes nothing is soon known to be slow. */
    double pace(TaskTimeStats taskTimes, long now) {
        if (!taskTimes.isKnown()) {
            return 1;
        }
        double sum = logPaceSum;
        double seen = count;
        for (AttemptView attempt : running()) {
            double logPace = TaskTimeStats.logPace(
                    (double) (now - attempt.started()), attempt.task().cost());
            if (logPace > estimate(sum, seen, taskTimes)) {
                sum += logPace;
                seen++;
            }
        }
        return taskTimes.pace() * Math.exp(estimate(sum, seen, taskTimes) - taskTimes.meanLogPace());
    }

    /** The more that tasks differ, the more of them it takes to tell a node from the average. */
    private static double estimate(double sum, double seen, TaskTimeStats taskTimes) {
        double prior = 1 + taskTimes.variance() / NODE_VARIANCE;
        return (sum + prior * taskTimes.meanLogPace()) / (seen + prior);
    }
}
