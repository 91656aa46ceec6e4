package org.ciranda.internal.chord;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.AskDirections;
import org.ciranda.internal.chord.ChordMessages.AskNeighbours;
import org.ciranda.internal.chord.ChordMessages.Directions;
import org.ciranda.internal.chord.ChordMessages.Neighbours;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;
import org.jspecify.annotations.Nullable;

/**
 * Finds a key's owner. It asks the known node that most closely precedes the key for directions, until some node's
 * successor list covers the key, and then has the owner confirm. A node that does not answer is gone around.
 */
final class Lookup {
    private static final Duration HOP = Duration.ofSeconds(2);

    /** Far more than a sound ring needs, even with half of it dead. */
    private static final int MAX_REQUESTS = 200;

    private final Messenger messenger;
    private final Id key;
    private final Consumer<Peer> onSilent;
    private final Consumer<Optional<Overlay.Arc>> done;
    private final NavigableSet<Peer> ways;
    private final NavigableSet<Peer> owners;
    private final Set<Peer> asked = new HashSet<>();
    private final Set<Peer> tried = new HashSet<>();
    private @Nullable Neighbours best;
    private int hops;

    Lookup(Messenger messenger, Id key, Consumer<Peer> onSilent, Consumer<Optional<Overlay.Arc>> done) {
        this.messenger = messenger;
        this.key = key;
        this.onSilent = onSilent;
        this.done = done;
        Comparator<Peer> clockwise =
                Comparator.comparing(Peer::id, Keys.clockwiseFrom(key)).thenComparing(Peer::address);
        this.ways = new TreeSet<>(clockwise);
        this.owners = new TreeSet<>(clockwise);
    }

    /** Leaves a node out, as if it had not answered. */
    Lookup avoiding(Peer peer) {
        asked.add(peer);
        tried.add(peer);
        return this;
    }

    /** Starts from what this node knows. */
    void from(Ring ring) {
        asked.add(ring.self);
        ways.addAll(ring.known());
        follow(ring.directions(key));
    }

    /** Starts at another node, and so finds the owner in that node's ring. */
    void through(Peer node) {
        ask(node);
    }

    private void follow(Directions directions) {
        owners.addAll(directions.owners());
        ways.addAll(directions.closer());
        step();
    }

    private void step() {
        owners.removeAll(tried);
        ways.removeAll(asked);
        if (asked.size() + tried.size() > MAX_REQUESTS) {
            finish();
        } else if (!owners.isEmpty()) {
            confirm(owners.first());
        } else if (!ways.isEmpty()) {
            ask(ways.last());
        } else {
            finish();
        }
    }

    private void ask(Peer node) {
        asked.add(node);
        messenger.ask(
                node,
                new AskDirections(key),
                HOP,
                directions -> {
                    hops++;
                    follow(directions);
                },
                failure -> silent(node));
    }

    private void confirm(Peer owner) {
        tried.add(owner);
        messenger.ask(owner, new AskNeighbours(), HOP, this::confirmed, failure -> silent(owner));
    }

    /** A node may have joined just before the supposed owner, which is the first to know. */
    private void confirmed(Neighbours owner) {
        best = owner;
        hops += owner.self().equals(messenger.self()) ? 0 : 1;
        Optional<Peer> earlier = owner.predecessor()
                .filter(peer ->
                        Keys.clockwiseFrom(key).compare(peer.id(), owner.self().id()) < 0)
                .filter(peer -> !tried.contains(peer) && tried.size() < MAX_REQUESTS);
        earlier.ifPresentOrElse(this::confirm, this::finish);
    }

    private void silent(Peer node) {
        avoiding(node);
        onSilent.accept(node);
        if (best == null) {
            step();
        } else {
            finish();
        }
    }

    private void finish() {
        done.accept(Optional.ofNullable(best)
                .map(owner -> new Overlay.Arc(
                        Stream.concat(Stream.of(owner.self()), owner.successors().stream())
                                .toList(),
                        hops)));
    }
}
