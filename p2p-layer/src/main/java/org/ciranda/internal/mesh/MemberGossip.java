package org.ciranda.internal.mesh;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.mesh.MeshMessages.GetView;
import org.ciranda.internal.mesh.MeshMessages.Ping;
import org.ciranda.internal.mesh.MeshMessages.Suspect;
import org.ciranda.internal.mesh.MeshMessages.View;
import org.ciranda.p2p.parts.LostAddressProber;

/**
 * Keeps the members right. Nodes compare digests of their rings, and what another says of a node is only ever a reason
 * to check: the node's own answer admits it, and its silence evicts it.
 */
final class MemberGossip {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final Messenger messenger;
    private final Members members;
    private final LostAddressProber prober;
    private final Set<Peer> checking = new HashSet<>();
    private boolean closed;

    MemberGossip(Messenger messenger, Members members) {
        this.messenger = messenger;
        this.members = members;
        this.prober = new LostAddressProber(messenger, this::probe);
    }

    void remember(String address) {
        prober.remember(address);
    }

    void close() {
        closed = true;
        prober.close();
    }

    /** Answers another node's {@link #compare}. */
    View view(GetView request) {
        boolean same = request.digest().equals(Optional.of(members.digest()));
        return new View(members.self, same ? List.of() : members.clockwiseFrom(members.self.id()));
    }

    void compare(Peer member) {
        messenger.ask(member, viewRequest(), TIMEOUT, this::reconcile, failure -> suspect(member));
    }

    /** Finds out whether a node is on the ring, and tells it that we are. */
    void check(Peer node) {
        if (!closed && !node.isClient() && !node.id().equals(members.self.id()) && checking.add(node)) {
            messenger.ask(
                    node,
                    new Ping(),
                    TIMEOUT,
                    alive -> {
                        checking.remove(node);
                        admit(node);
                    },
                    failure -> {
                        checking.remove(node);
                        evict(node);
                    });
        }
    }

    /** Returns whether it was a member. Its address is kept: it may be the only way to nodes that start later. */
    boolean evict(Peer node) {
        boolean evicted = members.remove(node);
        if (evicted) {
            prober.remember(node.address());
        }
        return evicted;
    }

    /** A node that comes back at another address takes its own place, but only once its former self is silent. */
    private void admit(Peer node) {
        members.add(node);
        prober.forget(node.address());
        members.withId(node.id())
                .filter(former -> !former.equals(node))
                .ifPresent(former -> messenger.ask(former, new Ping(), TIMEOUT, alive -> {}, failure -> {
                    evict(former);
                    check(node);
                }));
    }

    /** Nodes often die together, as when a lab is switched off, so one that is missing calls for a roll call. */
    private void suspect(Peer member) {
        if (!closed && evict(member)) {
            for (Peer other : members.others()) {
                messenger.tell(other, new Suspect(member));
                check(other);
            }
        }
    }

    private void reconcile(View view) {
        if (view.ring().isEmpty()) {
            return;
        }
        Set<Peer> theirs = new HashSet<>(view.ring());
        view.ring().stream().filter(node -> !members.contains(node)).forEach(this::check);
        members.others().stream().filter(node -> !theirs.contains(node)).forEach(this::check);
        if (!theirs.contains(members.self)) {
            check(view.self());
        }
    }

    private void probe(String address) {
        messenger.ask(
                Peer.at(address),
                viewRequest(),
                TIMEOUT,
                view -> {
                    if (members.contains(view.self())) {
                        prober.forget(address);
                    }
                    reconcile(view);
                },
                failure -> {});
    }

    private GetView viewRequest() {
        return new GetView(Optional.of(members.digest()));
    }
}
