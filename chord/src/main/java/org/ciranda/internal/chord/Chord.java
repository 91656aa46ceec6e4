package org.ciranda.internal.chord;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.AskDirections;
import org.ciranda.internal.chord.ChordMessages.AskNeighbours;
import org.ciranda.internal.chord.ChordMessages.Farewell;
import org.ciranda.internal.chord.ChordMessages.Neighbours;
import org.ciranda.internal.chord.ChordMessages.Notify;
import org.ciranda.internal.chord.ChordMessages.Nudge;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.parts.Door;
import org.ciranda.p2p.parts.Shelf;

/** One node's part in Chord: it joins the steps of the protocol to each other and to the messages. */
final class Chord implements Overlay {
    private final Messenger messenger;
    private final RandomGenerator random;
    private final Door door;
    private final Ring ring;
    private final Stabilization stabilization;
    private final Upkeep upkeep;
    private final Reunion reunion;
    private final Shelf shelf;
    private final CoalescedTask spread;
    private final List<Listener> listeners = new ArrayList<>();
    private final boolean repairs;
    private Neighbours spreadLast;

    Chord(Messenger messenger, RandomGenerator random, ChordProvider settings) {
        this.messenger = messenger;
        this.random = random;
        this.repairs = settings.repairs();
        door = new Door(messenger);
        spread = new CoalescedTask(messenger.loop(), this::spreadChange);
        ring = new Ring(messenger.self(), settings.successors(), spread::request);
        spreadLast = ring.neighbours();
        stabilization = new Stabilization(messenger, ring, settings.timeout(), this::dead);
        upkeep = new Upkeep(this, ring, stabilization, messenger.loop(), random, settings);
        reunion = new Reunion(messenger, ring, stabilization::consider);
        shelf = new Shelf(
                messenger,
                door,
                ring::predecessor,
                (key, value) -> listeners.forEach(listener -> listener.inserted(key, value)));

        door.serve(AskNeighbours.class, (from, ask, reply) -> reply.send(ring.neighbours()));
        door.serve(AskDirections.class, (from, ask, reply) -> reply.send(ring.directions(ask.key())));
        door.on(Notify.class, (from, notify) -> stabilization.notified(from));
        door.on(Nudge.class, (from, nudge) -> nudged(from));
        door.on(Farewell.class, this::farewell);
        if (repairs) {
            messenger.onLoss(this::linkLost);
        }
    }

    @Override
    public void create() {
        door.open();

        upkeep.start();
    }

    @Override
    public void meet(String address) {
        reunion.remember(address);
    }

    @Override
    public void join(List<String> addresses, Runnable joined, Consumer<JoinFailure> failed) {
        Consumer<Neighbours> placed = successor -> {
            ring.follow(successor.self(), successor.successors());
            ring.setPredecessor(successor
                    .predecessor()
                    .filter(peer -> Keys.between(
                            peer.id(), ring.self.id(), successor.self().id()))
                    .orElse(null));
            create();
            stabilization.stabilize();
            joined.run();
        };
        new Join(messenger, placed, failed).start(addresses);
    }

    @Override
    public void assume(List<Peer> nodes) {
        int size = nodes.size();
        int at = ownerIn(nodes, ring.self.id());
        if (size > 1) {
            ring.follow(
                    nodes.get((at + 1) % size),
                    () -> IntStream.range(at + 2, at + size)
                            .mapToObj(i -> nodes.get(i % size))
                            .iterator());
            ring.setPredecessor(nodes.get((at + size - 1) % size));
        }
        for (int finger = upkeep.lowestFinger(); finger < Id.BITS; finger++) {
            ring.fingers.set(finger, nodes.get(ownerIn(nodes, ring.fingers.start(finger))));
        }
        spreadLast = ring.neighbours();
        create();
    }

    @Override
    public void leave(Runnable left) {
        door.close();
        upkeep.close();
        reunion.close();
        Stream.concat(ring.predecessor().stream(), ring.successor().stream())
                .distinct()
                .forEach(neighbour -> messenger.tell(neighbour, new Farewell(ring.predecessor())));
        shelf.leave(ring.successor(), left);
    }

    @Override
    public void lookup(Id key, Consumer<Arc> found) {
        Arc own = new Arc(
                Stream.concat(Stream.of(ring.self), ring.successors().stream()).toList(), 0);
        if (key.equals(ring.self.id())
                || ring.predecessor()
                        .filter(peer -> Keys.between(peer.id(), key, ring.self.id()))
                        .isPresent()) {
            found.accept(own);
        } else {
            // When nobody answers, this node is the only one that it knows to be alive.
            new Lookup(messenger, key, this::silent, arc -> found.accept(arc.orElse(own))).from(ring);
        }
    }

    @Override
    public void insert(Id key, Bytes value, Consumer<Boolean> stored) {
        lookup(key, arc -> shelf.insert(arc.owner(), key, value, stored));
    }

    @Override
    public List<Peer> neighbours() {
        return ring.known();
    }

    @Override
    public void randomNode(Consumer<Optional<Peer>> drawn) {
        new RandomDraw(this, ring, random, drawn).draw();
    }

    @Override
    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Our predecessor's list is made from ours, so it should hear at once, and its own predecessor after it. */
    private void spreadChange() {
        Neighbours now = ring.neighbours();
        if (!door.isOpen() || now.equals(spreadLast)) {
            return;
        }
        spreadLast = now;
        now.predecessor().ifPresent(predecessor -> messenger.tell(predecessor, new Nudge()));
        shelf.passOn();
        upkeep.hurry();
        listeners.forEach(Listener::neighboursChanged);
    }

    private void nudged(Peer sender) {
        if (ring.isCloser(sender)) {
            stabilization.consider(sender);
        } else {
            stabilization.stabilize();
        }
    }

    private void farewell(Peer sender, Farewell farewell) {
        boolean preceded = ring.predecessor().equals(Optional.of(sender));
        ring.drop(sender);
        // It may have been the only link to nodes that start again later, and find nobody else.
        reunion.remember(sender.address());
        if (preceded) {
            ring.setPredecessor(farewell.predecessor()
                    .filter(peer -> !peer.id().equals(ring.self.id()))
                    .orElse(null));
        }
        stabilization.stabilize();
    }

    private void linkLost(Peer peer) {
        if (door.isOpen() && ring.successor().equals(Optional.of(peer))) {
            stabilization.stabilize();
        }
        if (door.isOpen() && ring.predecessor().equals(Optional.of(peer))) {
            stabilization.checkPredecessor();
        }
    }

    /** A lookup is in a hurry, so its word costs a node only its place among the fingers. */
    private void silent(Peer peer) {
        if (repairs && ring.fingers.nodes().anyMatch(peer::equals)) {
            ring.fingers.drop(peer);
            reunion.remember(peer.address());
        }
    }

    private void dead(Peer peer) {
        ring.drop(peer);
        reunion.remember(peer.address());
    }

    private static int ownerIn(List<Peer> nodes, Id key) {
        return Keys.ownerAmong(Lists.transform(nodes, Peer::id), key);
    }
}
