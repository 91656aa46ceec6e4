package org.ciranda.internal.keeper;

import java.util.function.BiConsumer;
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
final class KeeperRpc {
    private final Keeper keeper;
    private final JobContext context;
    private final JobNodes nodes;

    KeeperRpc(Keeper keeper) {
        this.keeper = keeper;
        this.context = keeper.context();
        this.nodes = context.nodes();
    }

    void renewLeases(Peer from, LeaseRenewal renewal, Reply<LeaseAck> reply) {
        handle(from, (node, leases) -> {
            leases.renewAll(node, renewal);
            nodes.renewed(node, renewal);
        });
        JobNode sender = nodes.find(from);
        if (sender == null || !sender.isSuitable()) {
            keeper.handle(running -> running.recall(from));
        }
        reply.send(new LeaseAck(
                keeper.isOver() || nodes.isBarred(from),
                nodes.isTrustedAndEligible(from),
                keeper.heartbeatMillis(),
                renewal.yielding()
                        .map(yielding -> nodes.eligible().spareCapacity(yielding))
                        .orElse(SpareCapacity.UNKNOWN)));
    }

    void reportResults(Peer from, ResultReport report, Reply<Done> reply) {
        boolean known = handle(
                from,
                (node, leases) -> report.results()
                        .forEach(ended ->
                                leases.ended(node, ended, context.clock().now() - report.now())));
        if (known) {
            keeper.confirm(reply);
        } else {
            reply.refuse("the job does not know you");
        }
    }

    void reportSteal(Peer from, StealReport report) {
        handleTrusted(from, (victim, leases) -> {
            victim.endSteal();
            JobNode thief = nodes.find(report.thief());
            if (thief != null) {
                thief.endSteal();
                report.attempts().forEach(id -> leases.renew(thief, id));
            }
        });
    }

    void requestStart(Peer from, StartRequest request, Reply<StartGrant> reply) {
        handleTrusted(from, (node, leases) -> {
            boolean granted = leases.grantStart(node, request.attemptId());
            context.log().whenCommitted(() -> reply.send(new StartGrant(granted)));
        });
    }

    /** A guest's checkpoint is ignored: it could forge the next attempt's result. */
    void saveCheckpoint(Peer from, SaveCheckpoint request, Reply<Done> reply) {
        handleTrusted(from, (node, leases) -> leases.saveCheckpoint(node, request.attemptId(), request.state()));
        keeper.confirm(reply);
    }

    /** Not from a guest, which could fill the holders' disks. */
    void storeAttachment(Peer from, StoreAttachment request, Reply<LogPosition> reply) {
        handleTrusted(from, (node, leases) -> {
            Lease lease = leases.renew(node, request.attemptId());
            if (lease != null) {
                long position = lease.positionOf(
                        request.chunk(), () -> context.log().append(new LogEntry.Attached(request.chunk())));
                context.log().whenCommitted(() -> reply.send(new LogPosition(position)));
            }
        });
    }

    void reportPolicyError(Peer from, PolicyError error) {
        handleTrusted(from, (node, leases) -> {
            if (error.threw()) {
                keeper.end(JobState.FAILED, "its allocation policy threw on node " + from + ": " + error.text());
            } else {
                context.notice(
                        false,
                        "node " + from + " runs tasks but steals none, for it lacks the job's policy. " + error.text());
            }
        });
    }

    void linkLost(Peer peer) {
        JobNode node = nodes.find(peer);
        if (node != null) {
            keeper.handle(running -> running.linkLost(node));
        }
    }

    private void handleTrusted(Peer from, BiConsumer<JobNode, LeaseProtocol> event) {
        handle(from, (node, leases) -> {
            if (!node.isGuest()) {
                event.accept(node, leases);
            }
        });
    }

    private boolean handle(Peer from, BiConsumer<JobNode, LeaseProtocol> event) {
        JobNode node = nodes.heardFrom(from);
        return node != null && keeper.handle(running -> event.accept(node, running.leases()));
    }
}
