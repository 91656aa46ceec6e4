package org.ciranda.chord;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.chord.ChordMessages.AskNeighbours;
import org.ciranda.chord.ChordMessages.Notify;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;

/**
 * Merges rings that a partition or a wrong suspicion has split. It remembers where lost nodes were and calls there now
 * and then. When one answers, we look ourselves up in its ring; one link across is enough for stabilization to zip the
 * two together.
 */
final class Reunion {
    private static final int REMEMBERED = 32;
    private static final Duration SOONEST = Duration.ofSeconds(1);
    private static final Duration LATEST = Duration.ofSeconds(20);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Messenger messenger;
    private final Ring ring;
    private final Consumer<Peer> onFound;
    private final Alarm alarm;
    private final Set<String> lost = new LinkedHashSet<>();
    private Duration pause = SOONEST;

    Reunion(Messenger messenger, Ring ring, Consumer<Peer> onFound) {
        this.messenger = messenger;
        this.ring = ring;
        this.onFound = onFound;
        this.alarm = new Alarm(messenger.loop(), this::callAll);
    }

    void remember(String address) {
        if (!address.equals(ring.self.address()) && lost.add(address)) {
            if (lost.size() > REMEMBERED) {
                lost.remove(lost.iterator().next());
            }
            pause = SOONEST;
            alarm.within(pause);
        }
    }

    void close() {
        alarm.close();
    }

    private void callAll() {
        for (String address : lost) {
            messenger.ask(
                    Peer.at(address),
                    new AskNeighbours(),
                    PATIENCE,
                    node -> lookUpSelf(address, node.self()),
                    failure -> {});
        }
        if (!lost.isEmpty()) {
            pause = Collections.min(List.of(pause.multipliedBy(3).dividedBy(2), LATEST));
            alarm.after(pause);
        }
    }

    private void lookUpSelf(String address, Peer node) {
        new Lookup(messenger, ring.self.id(), silent -> {}, arc -> arc.ifPresent(found -> meet(address, found.owner())))
                .through(node);
    }

    private void meet(String address, Peer owner) {
        if (owner.id().equals(ring.self.id())) {
            lost.remove(address);
        } else {
            messenger.tell(owner, new Notify());
            onFound.accept(owner);
        }
    }
}
