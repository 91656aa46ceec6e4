package org.ciranda.internal.chord;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.GetNeighbours;
import org.ciranda.internal.chord.ChordMessages.Neighbours;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.parts.BootstrapRequest;

/**
 * Finds a joining node's successor, by looking up the node's own id through the first bootstrap address that answers.
 */
final class Join {
    private final Messenger messenger;
    private final Peer self;
    private final Consumer<Neighbours> onSuccessor;
    private final Consumer<Overlay.JoinFailure> failed;

    /** @param onSuccessor receives the successor's neighbours */
    Join(Messenger messenger, Consumer<Neighbours> onSuccessor, Consumer<Overlay.JoinFailure> failed) {
        this.messenger = messenger;
        this.self = messenger.self();
        this.onSuccessor = onSuccessor;
        this.failed = failed;
    }

    void start(List<String> addresses) {
        BootstrapRequest.send(messenger, addresses, new GetNeighbours(), this::lookUpOwnId, failed);
    }

    private void lookUpOwnId(Neighbours node) {
        // If this node has restarted, the ring may still list it at this address.
        new Lookup(messenger, self.id(), noAnswer -> {}, this::contactSuccessor)
                .excluding(self)
                .startAt(node.self());
    }

    private void contactSuccessor(Optional<Overlay.Arc> arc) {
        if (arc.isEmpty()) {
            fail("the ring did not answer");
            return;
        }
        Peer owner = arc.get().owner();
        if (owner.id().equals(self.id())) {
            failed.accept(BootstrapRequest.duplicateId(owner));
        } else {
            messenger.ask(
                    owner,
                    new GetNeighbours(),
                    BootstrapRequest.TIMEOUT,
                    onSuccessor,
                    failure -> fail(owner.address() + ": " + failure.reason()));
        }
    }

    private void fail(String reason) {
        failed.accept(new Overlay.JoinFailure(false, reason));
    }
}
