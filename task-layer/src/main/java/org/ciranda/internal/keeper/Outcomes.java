package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.event.AttemptState;
import org.ciranda.event.Event.Yielded.Action;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.ExecutorMessages.EndedAttempt;
import org.ciranda.internal.protocol.JobSettings;
import org.ciranda.internal.protocol.LogEntry;

/**
 * Decides what the end of an attempt means for its task.
 *
 * <pre>
 * a result              is provisional, until the verification policy accepts it
 * threw                 repeatable: a try, and on to a node that has not had it; otherwise the task fails
 * node unfit            a try, and on to a node that has not had it
 * crashed, lost, evicted a try if it had started, and on to any node
 * timed out, unsendable the task fails
 * returned, or moved    placed again, at no cost
 * </pre>
 *
 * A task fails when its tries are spent, or it has no node to go on to. A guest cannot spend a try or fail a task: that
 * the task threw is its vote, and whatever else goes wrong there sends the task to a trusted node.
 */
final class Outcomes {
    private final JobSettings settings;
    private final LogWriter logWriter;
    private final JobNodes nodes;
    private final AdmissionWindow window;
    private final Leases leases;
    private final PendingTasks pending;
    private final YieldLog yields;
    private final Ballots ballots;
    private long done;
    private long failed;

    Outcomes(Replay past, Docket docket, Ballots ballots) {
        this.settings = docket.job().settings();
        this.logWriter = docket.logWriter();
        this.nodes = docket.nodes();
        this.window = docket.window();
        this.leases = docket.leases();
        this.pending = docket.pending();
        this.yields = docket.yields();
        this.ballots = ballots;
        this.done = past.done;
        this.failed = past.failed;
    }

    long done() {
        return done;
    }

    long failed() {
        return failed;
    }

    /** @param offset from the node's clock to ours */
    void reported(JobNode node, EndedAttempt ended, long offset) {
        Lease lease = leases.renew(node, ended.attemptId());
        if (lease == null || lease.voted) {
            return;
        }
        AttemptResult attemptResult = node.guest ? ended.result().within(lease.queued, leases.now()) : ended.result();
        boolean wasLive = lease.isLive();
        if (wasLive) {
            end(lease, attemptResult, node.guest ? 0 : offset);
        }
        if (attemptResult.endReason() == EndReason.RESULT
                || (node.guest && attemptResult.endReason() == EndReason.THREW)) {
            // As good as any other, even from an attempt that had been given up.
            ballots.vote(lease, attemptResult);
        } else if (node.guest) {
            lease.task.trustedOnly |= !attemptResult.endReason().isFree();
            pending.reconsider(lease.task);
        } else if (wasLive) {
            afterFailure(lease, attemptResult);
        }
    }

    void lost(Lease lease) {
        TaskRecord task = lease.task;
        String cause = "node " + lease.node.id().brief() + " stopped vouching for it";
        leases.end(lease, AttemptState.LOST, leases.now(), cause);
        if (lease.started != 0 && !lease.guest) {
            task.triedOn(lease.node.id());
        }
        if (task.granted == lease) {
            fail(lease, "outcome unknown: " + cause);
        } else if (isSpent(task) && !task.hasLive(other -> true)) {
            fail(lease, gaveUp(task, cause));
        } else {
            pending.reconsider(task);
        }
    }

    void cancel(TaskRecord task) {
        settle(
                task,
                new LogEntry.TaskOutcome(task.index, Optional.empty(), false, false, 0, "cancelled"),
                Bytes.EMPTY,
                "");
        ballots.ended(task, false);
    }

    void accept(Votes.Cast winner) {
        Lease lease = winner.lease();
        AttemptResult attemptResult = winner.attemptResult();
        settle(lease, attemptResult, attemptResult.error());
        ballots.ended(lease.task, true);
        if (attemptResult.endReason() != EndReason.RESULT) {
            return;
        }
        nodes.succeeded(lease.node);
        for (Lease other : lease.task.leases) {
            boolean letDown = other.state == AttemptState.FAILED || (other.overdue && !other.voted);
            if (letDown && other.node != lease.node && nodes.strike(other.node) && settings.allowsCopies()) {
                leases.relieve(other.node, "its node was set aside, for failing tasks that others ran");
            }
        }
    }

    private void end(Lease lease, AttemptResult attemptResult, long offset) {
        AttemptState state = switch (attemptResult.endReason()) {
            case RESULT -> AttemptState.DONE;
            case RETURNED, MOVED -> AttemptState.CANCELLED;
            case EVICTED -> AttemptState.LOST;
            default -> AttemptState.FAILED;
        };
        if (attemptResult.endReason() == EndReason.MOVED || attemptResult.endReason() == EndReason.EVICTED) {
            yields.log(
                    lease,
                    attemptResult.endReason().isFree() ? Action.MOVED : Action.LOST,
                    firstLine(attemptResult.error()),
                    leases.now());
        }
        if (state == AttemptState.CANCELLED) {
            leases.end(lease, state, leases.now(), firstLine(attemptResult.error()));
        } else {
            lease.started = Math.max(lease.queued, attemptResult.started() + offset);
            leases.end(lease, state, lease.started + attemptResult.took(), firstLine(attemptResult.error()));
        }
    }

    private void afterFailure(Lease lease, AttemptResult attemptResult) {
        TaskRecord task = lease.task;
        EndReason endReason = attemptResult.endReason();
        if (!endReason.isFree()) {
            task.triedOn(lease.node.id());
        }
        boolean goesOn = switch (endReason) {
            case RETURNED, MOVED -> task.granted != lease;
            case CRASHED, EVICTED -> !isSpent(task);
            case UNFIT -> !isSpent(task) && hasOtherNode(task);
            case THREW -> settings.repeatable() && !isSpent(task) && hasOtherNode(task);
            default -> false;
        };
        if (goesOn) {
            pending.reconsider(task);
        } else if (endReason == EndReason.THREW && task.votes != null) {
            ballots.vote(lease, attemptResult);
        } else if (endReason.isFree()) {
            fail(lease, "outcome unknown: " + attemptResult.error());
        } else {
            settle(
                    lease,
                    attemptResult,
                    endReason == EndReason.CRASHED || endReason == EndReason.EVICTED
                            ? gaveUp(task, attemptResult.error())
                            : attemptResult.error());
            ballots.ended(task, false);
        }
    }

    private boolean isSpent(TaskRecord task) {
        return task.tried.size() > settings.retries();
    }

    private boolean hasOtherNode(TaskRecord task) {
        return Iterables.any(Iterables.concat(nodes.eligible().trusted, nodes.eligible().soonBack), task::suits);
    }

    private void fail(Lease lease, String error) {
        settle(lease, AttemptResult.without(EndReason.CRASHED, 0, 0, error), error);
        ballots.ended(lease.task, false);
    }

    private void settle(Lease lease, AttemptResult attemptResult, String error) {
        TaskRecord task = lease.task;
        boolean stolen = lease.attemptId.stolenFrom().isPresent();
        settle(
                task,
                new LogEntry.TaskOutcome(
                        task.index, Optional.of(lease.node.id()), stolen, lease.guest, attemptResult.took(), error),
                attemptResult.value(),
                attemptResult.printed());
    }

    private void settle(TaskRecord task, LogEntry.TaskOutcome outcome, Bytes value, String printed) {
        for (Lease other : task.leases) {
            if (other.isLive()) {
                leases.cancel(other, "its task has ended");
            }
        }
        task.ended = true;
        pending.reconsider(task);
        window.remove(task);
        logWriter.verdict(outcome, value, printed);
        if (outcome.error().isEmpty()) {
            done++;
        } else {
            failed++;
        }
    }

    private static String gaveUp(TaskRecord task, String cause) {
        int tries = task.tried.size();
        return "gave up after " + tries + (tries == 1 ? " try: " : " tries: ") + cause;
    }

    private static String firstLine(String text) {
        int end = text.indexOf('\n');
        return end < 0 ? text : text.substring(0, end);
    }
}
