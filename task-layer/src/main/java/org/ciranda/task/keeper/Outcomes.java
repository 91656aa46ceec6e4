package org.ciranda.task.keeper;

import com.google.common.collect.Iterables;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.event.AttemptState;
import org.ciranda.event.Event.Yielded.Action;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.TaskMessages.Result;
import org.ciranda.task.Terms;
import org.ciranda.task.log.Entry;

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
    private final Terms terms;
    private final Journal journal;
    private final JobNodes nodes;
    private final Window window;
    private final Leases leases;
    private final Waitlist waitlist;
    private final Pauses pauses;
    private final Ballots ballots;
    private long done;
    private long failed;

    Outcomes(Replay past, Docket docket, Ballots ballots) {
        this.terms = docket.job().terms();
        this.journal = docket.journal();
        this.nodes = docket.nodes();
        this.window = docket.window();
        this.leases = docket.leases();
        this.waitlist = docket.waitlist();
        this.pauses = docket.pauses();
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
    void reported(JobNode node, Result result, long offset) {
        Lease lease = leases.renew(node, result.claim());
        if (lease == null || lease.voted) {
            return;
        }
        Finish finish = node.guest ? result.finish().within(lease.queued, leases.now()) : result.finish();
        boolean wasLive = lease.isLive();
        if (wasLive) {
            end(lease, finish, node.guest ? 0 : offset);
        }
        if (finish.ending() == Ending.RESULT || (node.guest && finish.ending() == Ending.THREW)) {
            // As good as any other, even from an attempt that had been given up.
            ballots.vote(lease, finish);
        } else if (node.guest) {
            lease.task.trustedOnly |= !finish.ending().isFree();
            waitlist.reconsider(lease.task);
        } else if (wasLive) {
            afterFailure(lease, finish);
        }
    }

    void lost(Lease lease) {
        Task task = lease.task;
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
            waitlist.reconsider(task);
        }
    }

    void cancel(Task task) {
        settle(task, new Entry.Verdict(task.index, Optional.empty(), false, false, 0, "cancelled"), Bytes.EMPTY, "");
        ballots.ended(task, false);
    }

    void accept(Votes.Cast winner) {
        Lease lease = winner.lease();
        Finish finish = winner.finish();
        settle(lease, finish, finish.error());
        ballots.ended(lease.task, true);
        if (finish.ending() != Ending.RESULT) {
            return;
        }
        nodes.succeeded(lease.node);
        for (Lease other : lease.task.leases) {
            boolean letDown = other.state == AttemptState.FAILED || (other.overdue && !other.voted);
            if (letDown && other.node != lease.node && nodes.strike(other.node) && terms.allowsCopies()) {
                leases.relieve(other.node, "its node was set aside, for failing tasks that others ran");
            }
        }
    }

    private void end(Lease lease, Finish finish, long offset) {
        AttemptState state = switch (finish.ending()) {
            case RESULT -> AttemptState.DONE;
            case RETURNED, MOVED -> AttemptState.CANCELLED;
            case EVICTED -> AttemptState.LOST;
            default -> AttemptState.FAILED;
        };
        if (finish.ending() == Ending.MOVED || finish.ending() == Ending.EVICTED) {
            pauses.log(
                    lease,
                    finish.ending().isFree() ? Action.MOVED : Action.LOST,
                    firstLine(finish.error()),
                    leases.now());
        }
        if (state == AttemptState.CANCELLED) {
            leases.end(lease, state, leases.now(), firstLine(finish.error()));
        } else {
            lease.started = Math.max(lease.queued, finish.started() + offset);
            leases.end(lease, state, lease.started + finish.took(), firstLine(finish.error()));
        }
    }

    private void afterFailure(Lease lease, Finish finish) {
        Task task = lease.task;
        Ending ending = finish.ending();
        if (!ending.isFree()) {
            task.triedOn(lease.node.id());
        }
        boolean goesOn = switch (ending) {
            case RETURNED, MOVED -> task.granted != lease;
            case CRASHED, EVICTED -> !isSpent(task);
            case UNFIT -> !isSpent(task) && hasOtherNode(task);
            case THREW -> terms.repeatable() && !isSpent(task) && hasOtherNode(task);
            default -> false;
        };
        if (goesOn) {
            waitlist.reconsider(task);
        } else if (ending == Ending.THREW && task.votes != null) {
            ballots.vote(lease, finish);
        } else if (ending.isFree()) {
            fail(lease, "outcome unknown: " + finish.error());
        } else {
            settle(
                    lease,
                    finish,
                    ending == Ending.CRASHED || ending == Ending.EVICTED
                            ? gaveUp(task, finish.error())
                            : finish.error());
            ballots.ended(task, false);
        }
    }

    private boolean isSpent(Task task) {
        return task.tried.size() > terms.retries();
    }

    private boolean hasOtherNode(Task task) {
        return Iterables.any(Iterables.concat(nodes.lineup().trusted, nodes.lineup().soonBack), task::suits);
    }

    private void fail(Lease lease, String error) {
        settle(lease, Finish.without(Ending.CRASHED, 0, 0, error), error);
        ballots.ended(lease.task, false);
    }

    private void settle(Lease lease, Finish finish, String error) {
        Task task = lease.task;
        boolean stolen = lease.claim.stolenFrom().isPresent();
        settle(
                task,
                new Entry.Verdict(task.index, Optional.of(lease.node.id()), stolen, lease.guest, finish.took(), error),
                finish.value(),
                finish.printed());
    }

    private void settle(Task task, Entry.Verdict verdict, Bytes value, String printed) {
        for (Lease other : task.leases) {
            if (other.isLive()) {
                leases.cancel(other, "its task has ended");
            }
        }
        task.ended = true;
        waitlist.reconsider(task);
        window.remove(task);
        journal.verdict(verdict, value, printed);
        if (verdict.error().isEmpty()) {
            done++;
        } else {
            failed++;
        }
    }

    private static String gaveUp(Task task, String cause) {
        int tries = task.tried.size();
        return "gave up after " + tries + (tries == 1 ? " try: " : " tries: ") + cause;
    }

    private static String firstLine(String text) {
        int end = text.indexOf('\n');
        return end < 0 ? text : text.substring(0, end);
    }
}
