package org.ciranda.task.keeper;

import java.util.function.Consumer;
import org.ciranda.comm.Done;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.event.JobState;
import org.ciranda.task.TaskMessages.AskToStart;
import org.ciranda.task.TaskMessages.Attach;
import org.ciranda.task.TaskMessages.Complaint;
import org.ciranda.task.TaskMessages.Grant;
import org.ciranda.task.TaskMessages.Outlook;
import org.ciranda.task.TaskMessages.Position;
import org.ciranda.task.TaskMessages.Receipt;
import org.ciranda.task.TaskMessages.Report;
import org.ciranda.task.TaskMessages.Save;
import org.ciranda.task.TaskMessages.Stolen;
import org.ciranda.task.TaskMessages.Vouch;
import org.ciranda.task.log.Entry;

/** What a keeper does with each message from the nodes that run its job. A guest is heard only about its own attempts. */
public final class Reception {
    private final Keeper keeper;
    private final Docket docket;
    private final JobNodes nodes;
    private final Leases leases;
    private final Outcomes outcomes;

    Reception(Keeper keeper, Docket docket, Outcomes outcomes) {
        this.keeper = keeper;
        this.docket = docket;
        this.nodes = docket.nodes();
        this.leases = docket.leases();
        this.outcomes = outcomes;
    }

    public void vouch(Peer from, Vouch vouch, Reply<Receipt> reply) {
        handle(from, node -> {
            leases.vouched(node, vouch);
            nodes.vouched(node, vouch);
        });
        reply.send(new Receipt(
                keeper.isOver() || nodes.isBarred(from),
                nodes.maySteal(from),
                keeper.beatMillis(),
                vouch.away().map(away -> nodes.lineup().outlook(away)).orElse(Outlook.UNKNOWN)));
    }

    public void report(Peer from, Report report, Reply<Done> reply) {
        if (handle(
                from,
                node -> report.results()
                        .forEach(result -> outcomes.reported(node, result, leases.now() - report.now())))) {
            keeper.confirm(reply);
        } else {
            reply.refuse("the job does not know you");
        }
    }

    public void stolen(Peer from, Stolen stolen) {
        handleTrusted(from, victim -> {
            victim.stealingBeats = 0;
            JobNode thief = nodes.find(stolen.thief());
            if (thief != null) {
                thief.stealingBeats = 0;
                stolen.claims().forEach(claim -> leases.vouched(thief, claim));
            }
        });
    }

    public void askToStart(Peer from, AskToStart ask, Reply<Grant> reply) {
        handleTrusted(from, node -> {
            boolean granted = leases.grant(node, ask.claim());
            docket.journal().whenSafe(() -> reply.send(new Grant(granted)));
        });
    }

    /** A guest's checkpoint is ignored: it would forge the next attempt's result. */
    public void save(Peer from, Save save, Reply<Done> reply) {
        handleTrusted(from, node -> leases.save(node, save.claim(), save.state()));
        keeper.confirm(reply);
    }

    /** Not from a guest, which could fill the holders' disks. */
    public void attach(Peer from, Attach attach, Reply<Position> reply) {
        handleTrusted(from, node -> {
            Lease lease = leases.vouched(node, attach.claim());
            if (lease != null) {
                // A node that has waited long for the answer sends its piece again.
                if (lease.lastPiece.isEmpty()
                        || !lease.lastPiece.equals(attach.piece().digest())) {
                    lease.lastPiece = attach.piece().digest();
                    lease.lastPiecePosition = docket.journal().append(new Entry.Attached(attach.piece()));
                }
                long position = lease.lastPiecePosition;
                docket.journal().whenSafe(() -> reply.send(new Position(position)));
            }
        });
    }

    public void complained(Peer from, Complaint complaint) {
        handleTrusted(from, node -> {
            if (complaint.threw()) {
                keeper.end(JobState.FAILED, "its allocation policy threw on node " + from + ": " + complaint.text());
            } else {
                docket.notice(
                        false,
                        "node " + from + " runs tasks but steals none, for it lacks the job's policy. "
                                + complaint.text());
            }
        });
    }

    public void linkLost(Peer peer) {
        JobNode node = nodes.find(peer);
        if (node != null) {
            keeper.handle(() -> {
                nodes.suspect(node);
                docket.relieve(node);
            });
        }
    }

    private void handleTrusted(Peer from, Consumer<JobNode> event) {
        handle(from, node -> {
            if (!node.guest) {
                event.accept(node);
            }
        });
    }

    private boolean handle(Peer from, Consumer<JobNode> event) {
        JobNode node = nodes.heardFrom(from);
        return node != null && keeper.handle(() -> event.accept(node));
    }
}
