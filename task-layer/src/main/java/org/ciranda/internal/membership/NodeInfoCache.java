package org.ciranda.internal.membership;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.membership.MembershipMessages.GetNodeInfo;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.protocol.WeeklyHours;
import org.jspecify.annotations.Nullable;

/** Caches each node's description of itself. A node is asked again when its link has broken or its answer is old. */
final class NodeInfoCache {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A node that takes longer than this to describe itself is left out until it has. */
    private static final Duration GATHER_TIMEOUT = Duration.ofSeconds(2);

    /** The same for a node that was too slow last time, so that a frozen node does not delay every job. */
    private static final Duration SLOW_NODE_TIMEOUT = Duration.ofMillis(200);

    /** After this, nodes are asked again for their busy hours. */
    private static final Duration BUSY_HOURS_MAX_AGE = Duration.ofHours(1);

    private final Messenger messenger;
    private final Runnable gathered;
    private final Runnable changed;
    private final ResettableTimer deadline;
    private final Map<Peer, NodeInfo> described = new HashMap<>();
    private final Set<Peer> asking = new HashSet<>();
    private final Set<Peer> awaited = new HashSet<>();
    private final Set<Peer> slow = new HashSet<>();
    private NodeInfo self;
    private long refreshed;

    /**
     * @param gathered runs once for each {@link #gather}, when all have answered or the time is up
     * @param changed runs when a description is added or removed at any other time
     */
    NodeInfoCache(Messenger messenger, NodeInfo self, Runnable gathered, Runnable changed) {
        this.messenger = messenger;
        this.self = self;
        this.gathered = gathered;
        this.changed = changed;
        this.deadline = new ResettableTimer(messenger.loop(), this::stopWaiting);
        described.put(self.peer(), self);
        messenger.serve(GetNodeInfo.class, (from, request, reply) -> reply.send(this.self));
        messenger.onLoss(peer -> {
            // It may be dead, or come back with other slots.
            if (described.remove(peer) != null) {
                changed.run();
            }
        });
    }

    /** Leaves out those that have not described themselves. */
    Stream<NodeInfo> of(List<Peer> nodes) {
        return nodes.stream().map(described::get).filter(Objects::nonNull);
    }

    void busyAt(WeeklyHours hours) {
        NodeInfo fresh = self.busyAt(Optional.of(hours));
        if (!fresh.equals(self)) {
            self = fresh;
            described.put(self.peer(), self);
            changed.run();
        }
    }

    /** Asks those of the nodes whose description is missing or old, and forgets all nodes that are not in the list. */
    void gather(List<Peer> nodes) {
        Set<Peer> present = new HashSet<>(nodes);
        described.keySet().retainAll(present);
        slow.retainAll(present);
        boolean aged = messenger.loop().nanos() - refreshed > BUSY_HOURS_MAX_AGE.toNanos();
        refreshed = aged ? messenger.loop().nanos() : refreshed;
        for (Peer peer : nodes) {
            NodeInfo known = described.get(peer);
            if ((known == null || (aged && known.busy().isPresent())) && asking.add(peer)) {
                if (known == null) {
                    awaited.add(peer);
                }
                messenger.ask(
                        peer,
                        new GetNodeInfo(),
                        TIMEOUT,
                        info -> answered(peer, info),
                        failure -> answered(peer, null));
            }
        }
        if (awaited.isEmpty()) {
            stopWaiting();
        } else {
            deadline.after(slow.containsAll(awaited) ? SLOW_NODE_TIMEOUT : GATHER_TIMEOUT);
        }
    }

    void close() {
        deadline.close();
    }

    private void answered(Peer peer, @Nullable NodeInfo info) {
        asking.remove(peer);
        boolean genuine = info != null && info.peer().equals(peer);
        if (genuine) {
            described.put(peer, info);
            slow.remove(peer);
        }
        if (awaited.remove(peer)) {
            if (awaited.isEmpty()) {
                stopWaiting();
            }
        } else if (genuine) {
            changed.run();
        }
    }

    private void stopWaiting() {
        deadline.cancel();
        slow.addAll(awaited);
        awaited.clear();
        gathered.run();
    }
}
