package org.ciranda.chord;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.chord.ChordMessages.AskNeighbours;
import org.ciranda.chord.ChordMessages.Neighbours;
import org.ciranda.comm.Failure;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Overlay;

/** Finds a newcomer's place: greet every address, look up our own id through the first to answer, and meet its owner. */
final class Join {
    /** Generous, for the first handshake of a JVM that has only just started. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Messenger messenger;
    private final Peer self;
    private final Consumer<Neighbours> placed;
    private final Consumer<Overlay.JoinFailure> failed;
    private final List<String> reasons = new ArrayList<>();
    private int unanswered;
    private boolean introduced;

    /** @param placed hears from the newcomer's successor */
    Join(Messenger messenger, Consumer<Neighbours> placed, Consumer<Overlay.JoinFailure> failed) {
        this.messenger = messenger;
        this.self = messenger.self();
        this.placed = placed;
        this.failed = failed;
    }

    void start(List<String> addresses) {
        unanswered = addresses.size();
        if (addresses.isEmpty()) {
            fail("no address of another node is known");
        }
        for (String address : addresses) {
            messenger.ask(
                    Peer.at(address),
                    new AskNeighbours(),
                    PATIENCE,
                    this::greeted,
                    failure -> unreachable(address, failure));
        }
    }

    private void unreachable(String address, Failure failure) {
        reasons.add(address + ": " + failure.reason());
        if (--unanswered == 0) {
            fail(String.join("; ", reasons));
        }
    }

    private void greeted(Neighbours node) {
        if (!introduced) {
            introduced = true;
            // The ring may still list this node's former life, at this address.
            new Lookup(messenger, self.id(), silent -> {}, this::found)
                    .avoiding(self)
                    .through(node.self());
        }
    }

    private void found(Optional<Overlay.Arc> arc) {
        if (arc.isEmpty()) {
            fail("the ring did not answer");
            return;
        }
        Peer owner = arc.get().owner();
        if (owner.id().equals(self.id())) {
            failed.accept(new Overlay.JoinFailure(true, "the live node at " + owner.address() + " has the same id"));
        } else {
            messenger.ask(
                    owner,
                    new AskNeighbours(),
                    PATIENCE,
                    placed,
                    failure -> fail(owner.address() + ": " + failure.reason()));
        }
    }

    private void fail(String reason) {
        failed.accept(new Overlay.JoinFailure(false, reason));
    }
}
