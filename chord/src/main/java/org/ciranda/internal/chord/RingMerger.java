package org.ciranda.internal.chord;

import java.time.Duration;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.GetNeighbours;
import org.ciranda.internal.chord.ChordMessages.Notify;
import org.ciranda.p2p.parts.LostAddressProber;

/**
 * Merges rings that a partition or a false suspicion has split. When a node answers at a lost address, this node looks
 * up its own id in that node's ring. One link between the rings is enough for stabilization to merge them.
 */
final class RingMerger {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final Messenger messenger;
    private final RoutingTable table;
    private final Consumer<Peer> onFound;
    private final LostAddressProber prober;

    RingMerger(Messenger messenger, RoutingTable table, Consumer<Peer> onFound) {
        this.messenger = messenger;
        this.table = table;
        this.onFound = onFound;
        this.prober = new LostAddressProber(messenger, this::probe);
    }

    void remember(String address) {
        prober.remember(address);
    }

    void close() {
        prober.close();
    }

    private void probe(String address) {
        messenger.ask(
                Peer.at(address),
                new GetNeighbours(),
                TIMEOUT,
                node -> lookUpSelf(address, node.self()),
                failure -> {});
    }

    private void lookUpSelf(String address, Peer node) {
        new Lookup(
                        messenger,
                        table.self.id(),
                        noAnswer -> {},
                        arc -> arc.ifPresent(found -> linkTo(address, found.owner())))
                .startAt(node);
    }

    private void linkTo(String address, Peer owner) {
        if (owner.id().equals(table.self.id())) {
            prober.forget(address);
        } else {
            messenger.tell(owner, new Notify());
            onFound.accept(owner);
        }
    }
}
