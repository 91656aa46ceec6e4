package org.ciranda.internal.keeper;

import java.util.function.Consumer;
import org.ciranda.comm.Done;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.event.JobState;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseAck;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseRenewal;
import org.ciranda.internal.protocol.ExecutorMessages.LogPosition;
import org.ciranda.internal.protocol.ExecutorMessages.PolicyError;
import org.ciranda.internal.protocol.ExecutorMessages.ResultReport;
import org.ciranda.internal.protocol.ExecutorMessages.SaveCheckpoint;
import org.ciranda.internal.protocol.ExecutorMessages.SpareCapacity;
import org.ciranda.internal.protocol.ExecutorMessages.StartGrant;
import org.ciranda.internal.protocol.ExecutorMessages.StartRequest;
import org.ciranda.internal.protocol.ExecutorMessages.StealReport;
import org.ciranda.internal.protocol.ExecutorMessages.StoreAttachment;
import org.ciranda.internal.protocol.LogEntry;

/** What a keeper does with each message from the nodes that run its job. A guest is heard only about its own attempts. */
public final class KeeperRpc {
    private final Keeper keeper;
    private final Docket docket;
    private final JobNodes nodes;
    private final Leases leases;
    private final Outcomes outcomes;

    KeeperRpc(Keeper keeper, Docket docket, Outcomes outcomes) {
        this.keeper = keeper;
        this.docket = docket;
        this.nodes = docket.nodes();
        this.leases = docket.leases();
        this.outcomes = outcomes;
    }

    public void vouch(Peer from, LeaseRenewal renewal, Reply<LeaseAck> reply) {
        handle(from, node -> {
            leases.vouched(node, renewal);
            nodes.vouched(node, renewal);
        });
        reply.send(new LeaseAck(
                keeper.isOver() || nodes.isBarred(from),
                nodes.maySteal(from),
                keeper.heartbeatMillis(),
                renewal.yielding()
                        .map(yielding -> nodes.eligible().outlook(yielding))
                        .orElse(SpareCapacity.UNKNOWN)));
    }

    public void report(Peer from, ResultReport report, Reply<Done> reply) {
        if (handle(
                from,
                node -> report.results()
                        .forEach(ended -> outcomes.reported(node, ended, leases.now() - report.now())))) {
            keeper.confirm(reply);
        } else {
            reply.refuse("the job does not know you");
        }
    }

    public void stolen(Peer from, StealReport report) {
        handleTrusted(from, victim -> {
            victim.stealingHeartbeats = 0;
            JobNode thief = nodes.find(report.thief());
            if (thief != null) {
                thief.stealingHeartbeats = 0;
                report.attempts().forEach(attemptId -> leases.vouched(thief, attemptId));
            }
        });
    }

    public void askToStart(Peer from, StartRequest ask, Reply<StartGrant> reply) {
        handleTrusted(from, node -> {
            boolean granted = leases.grant(node, ask.attemptId());
            docket.logWriter().whenSafe(() -> reply.send(new StartGrant(granted)));
        });
    }

    /** A guest's checkpoint is ignored: it would forge the next attempt's result. */
    public void save(Peer from, SaveCheckpoint save, Reply<Done> reply) {
        handleTrusted(from, node -> leases.save(node, save.attemptId(), save.state()));
        keeper.confirm(reply);
    }

    /** Not from a guest, which could fill the holders' disks. */
    public void attach(Peer from, StoreAttachment attach, Reply<LogPosition> reply) {
        handleTrusted(from, node -> {
            Lease lease = leases.vouched(node, attach.attemptId());
            if (lease != null) {
                // A node that has waited long for the answer sends its piece again.
                if (lease.lastPiece.isEmpty()
                        || !lease.lastPiece.equals(attach.chunk().digest())) {
                    lease.lastPiece = attach.chunk().digest();
                    lease.lastPiecePosition = docket.logWriter().append(new LogEntry.Attached(attach.chunk()));
                }
                long position = lease.lastPiecePosition;
                docket.logWriter().whenSafe(() -> reply.send(new LogPosition(position)));
            }
        });
    }

    public void complained(Peer from, PolicyError error) {
        handleTrusted(from, node -> {
            if (error.threw()) {
                keeper.end(JobState.FAILED, "its allocation policy threw on node " + from + ": " + error.text());
            } else {
                docket.notice(
                        false,
                        "node " + from + " runs tasks but steals none, for it lacks the job's policy. " + error.text());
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
