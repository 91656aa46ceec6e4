package org.ciranda.internal.chord;

import java.time.Duration;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.AskNeighbours;
import org.ciranda.internal.chord.ChordMessages.Notify;
import org.ciranda.p2p.parts.LostAddresses;

/**
 * Merges rings that a partition or a wrong suspicion has split. When a node answers at a lost address, we look
 * ourselves up in its ring; one link across is enough for stabilization to zip the two together.
 */
final class Reunion {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final Messenger messenger;
    private final Ring ring;
    private final Consumer<Peer> onFound;
    private final LostAddresses lost;

    Reunion(Messenger messenger, Ring ring, Consumer<Peer> onFound) {
        this.messenger = messenger;
        this.ring = ring;
        this.onFound = onFound;
        this.lost = new LostAddresses(messenger, this::call);
    }

    void remember(String address) {
        lost.remember(address);
    }

    void close() {
        lost.close();
    }

    private void call(String address) {
        messenger.ask(
                Peer.at(address),
                new AskNeighbours(),
                TIMEOUT,
                node -> lookUpSelf(address, node.self()),
                failure -> {});
    }

    private void lookUpSelf(String address, Peer node) {
        new Lookup(messenger, ring.self.id(), silent -> {}, arc -> arc.ifPresent(found -> meet(address, found.owner())))
                .through(node);
    }

    private void meet(String address, Peer owner) {
        if (owner.id().equals(ring.self.id())) {
            lost.forget(address);
        } else {
            messenger.tell(owner, new Notify());
            onFound.accept(owner);
        }
    }
}
