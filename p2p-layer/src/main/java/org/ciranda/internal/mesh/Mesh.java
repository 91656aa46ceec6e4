package org.ciranda.internal.mesh;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.mesh.MeshMessages.AskView;
import org.ciranda.internal.mesh.MeshMessages.Goodbye;
import org.ciranda.internal.mesh.MeshMessages.Hello;
import org.ciranda.internal.mesh.MeshMessages.Missing;
import org.ciranda.internal.mesh.MeshMessages.View;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.parts.Door;
import org.ciranda.p2p.parts.Introduction;
import org.ciranda.p2p.parts.Rounds;
import org.ciranda.p2p.parts.Shelf;

/** One node's part in the mesh. */
final class Mesh implements Overlay {
    private static final Duration QUICKEST = Duration.ofMillis(250);
    private static final Duration SLOWEST = Duration.ofSeconds(8);
    private static final Duration HOP = Duration.ofSeconds(2);

    private final Messenger messenger;
    private final RandomGenerator random;
    private final Door door;
    private final Members members;
    private final Gossip gossip;
    private final Rounds rounds;
    private final Shelf shelf;
    private final List<Listener> listeners = new ArrayList<>();
    private long announced;

    Mesh(Messenger messenger, RandomGenerator random) {
        this.messenger = messenger;
        this.random = random;
        door = new Door(messenger);
        members = new Members(messenger.self(), new CoalescedTask(messenger.loop(), this::announceChange)::request);
        announced = members.digest();
        gossip = new Gossip(messenger, members);
        rounds = new Rounds(messenger.loop(), random, QUICKEST, SLOWEST, this::round);
        shelf = new Shelf(
                messenger,
                door,
                members::predecessor,
                (key, value) -> listeners.forEach(listener -> listener.inserted(key, value)));

        door.serve(AskView.class, (from, ask, reply) -> reply.send(gossip.view(ask)));
        door.serve(Hello.class, (from, hello, reply) -> {
            reply.send(new Done());
            if (!members.contains(from)) {
                gossip.check(from);
            }
        });
        door.on(Missing.class, (from, missing) -> doubt(missing.node()));
        door.on(Goodbye.class, (from, goodbye) -> gossip.evict(from));
        messenger.onLoss(this::doubt);
    }

    @Override
    public void create() {
        door.open();

        rounds.start();
    }

    @Override
    public void meet(String address) {
        gossip.remember(address);
    }

    @Override
    public void join(List<String> addresses, Runnable joined, Consumer<JoinFailure> failed) {
        Consumer<View> enter = view -> {
            view.ring().forEach(members::add);
            create();
            members.others().forEach(gossip::check);
            joined.run();
        };
        Introduction.seek(
                messenger, addresses, new AskView(Optional.empty()), view -> unlessTaken(view, enter, failed), failed);
    }

    @Override
    public void assume(List<Peer> ring) {
        ring.forEach(members::add);
        announced = members.digest();
        create();
    }

    @Override
    public void leave(Runnable left) {
        door.close();
        rounds.close();
        gossip.close();
        members.others().forEach(other -> messenger.tell(other, new Goodbye()));
        shelf.leave(members.successor(), left);
    }

    @Override
    public void lookup(Id key, Consumer<Arc> found) {
        confirm(members.from(key), found);
    }

    @Override
    public void insert(Id key, Bytes value, Consumer<Boolean> stored) {
        lookup(key, arc -> shelf.insert(arc.owner(), key, value, stored));
    }

    @Override
    public List<Peer> neighbours() {
        return members.others();
    }

    @Override
    public void randomNode(Consumer<Optional<Peer>> drawn) {
        drawn.accept(members.draw(random));
    }

    @Override
    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** The ring may still list this node's former life, so only an answer from another address refuses it. */
    private void unlessTaken(View view, Consumer<View> enter, Consumer<JoinFailure> failed) {
        view.ring().stream()
                .filter(node -> node.id().equals(members.self.id()) && !node.equals(members.self))
                .findFirst()
                .ifPresentOrElse(
                        twin -> messenger.ask(
                                twin,
                                new Hello(),
                                Introduction.TIMEOUT,
                                alive -> failed.accept(Introduction.takenBy(twin)),
                                failure -> enter.accept(view)),
                        () -> enter.accept(view));
    }

    /** Goes on to the next node while the first is silent. This node is among them, so that ends. */
    private void confirm(List<Peer> nodes, Consumer<Arc> found) {
        Peer owner = nodes.get(0);
        if (owner.equals(members.self)) {
            found.accept(new Arc(nodes, 0));
            return;
        }
        messenger.ask(owner, new Hello(), HOP, alive -> found.accept(new Arc(nodes, 1)), failure -> {
            // A lookup is in a hurry, so its word alone evicts nobody.
            doubt(owner);
            confirm(nodes.stream().skip(1).filter(members::contains).toList(), found);
        });
    }

    private void doubt(Peer node) {
        if (members.contains(node)) {
            gossip.check(node);
        }
    }

    /** The successor, so that somebody watches each node; and any other, so that news spreads quickly. */
    private void round() {
        Stream.concat(members.successor().stream(), members.draw(random).stream())
                .distinct()
                .forEach(gossip::compare);
    }

    private void announceChange() {
        if (door.isOpen() && announced != members.digest()) {
            announced = members.digest();
            shelf.passOn();
            rounds.hurry();
            listeners.forEach(Listener::neighboursChanged);
        }
    }
}
