package org.ciranda.internal.chord;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.AskNeighbours;
import org.ciranda.internal.chord.ChordMessages.Neighbours;
import org.ciranda.internal.chord.ChordMessages.Notify;
import org.ciranda.internal.chord.ChordMessages.Nudge;
import org.ciranda.p2p.Keys;
import org.jspecify.annotations.Nullable;

/** Keeps the successor list and the predecessor right, which is all that lookups need to be correct. */
final class Stabilization {
    private final Messenger messenger;
    private final Ring ring;
    private final Duration timeout;
    private final Consumer<Peer> onDead;
    private boolean running;
    private boolean again;
    private boolean checking;
    private @Nullable Peer claimant;

    Stabilization(Messenger messenger, Ring ring, Duration timeout, Consumer<Peer> onDead) {
        this.messenger = messenger;
        this.ring = ring;
        this.timeout = timeout;
        this.onDead = onDead;
    }

    void stabilize() {
        again = running;
        if (!running) {
            running = true;
            askSuccessor();
        }
    }

    /** Takes a node as the first successor if it is closer than the present one, and answers. */
    void consider(Peer candidate) {
        if (ring.isCloser(candidate)) {
            ask(
                    candidate,
                    answer -> {
                        if (ring.isCloser(answer.self())) {
                            ring.follow(answer.self(), answer.successors());
                            stabilize();
                        }
                    },
                    () -> {});
        }
    }

    void notified(Peer sender) {
        Peer present = ring.predecessor().orElse(null);
        if (sender.equals(present)) {
            return;
        }
        if (present == null || Keys.between(present.id(), sender.id(), ring.self.id())) {
            ring.setPredecessor(sender);
            if (present != null) {
                messenger.tell(present, new Nudge());
            }
            consider(sender);
        } else {
            claimant = sender;
            checkPredecessor();
        }
    }

    void checkPredecessor() {
        Peer present = ring.predecessor().orElse(null);
        if (present == null || checking) {
            return;
        }
        checking = true;
        ask(present, alive -> checked(), () -> {
            onDead.accept(present);
            if (claimant != null) {
                notified(claimant);
            }
            checked();
        });
    }

    private void checked() {
        checking = false;
        claimant = null;
    }

    /** With the whole list dead, any known node will do: its predecessors lead back to the true successor. */
    private void askSuccessor() {
        Optional<Peer> first = ring.successor().or(() -> ring.known().stream().findFirst());
        if (first.isEmpty()) {
            finish();
            return;
        }
        ask(first.get(), this::answered, () -> {
            onDead.accept(first.get());
            dropDeadSuccessors();
        });
    }

    /** Neighbours often die together, as when a lab is switched off, and waiting for each in turn would take long. */
    private void dropDeadSuccessors() {
        for (Peer successor : ring.successors().stream().skip(1).toList()) {
            ask(successor, alive -> {}, () -> onDead.accept(successor));
        }
        askSuccessor();
    }

    private void answered(Neighbours successor) {
        Peer node = successor.self();
        if (ring.isCloser(node) || ring.successor().equals(Optional.of(node))) {
            ring.follow(node, successor.successors());
        }
        Optional<Peer> closer = successor.predecessor().filter(ring::isCloser);
        if (closer.isPresent()) {
            ask(closer.get(), this::answered, this::finish);
        } else {
            finish();
        }
    }

    private void finish() {
        ring.successor().ifPresent(successor -> messenger.tell(successor, new Notify()));
        running = false;
        if (again) {
            stabilize();
        }
    }

    private void ask(Peer node, Consumer<Neighbours> answered, Runnable silent) {
        messenger.ask(
                node,
                new AskNeighbours(),
                timeout,
                answer -> {
                    if (answer.self().equals(node)) {
                        answered.accept(answer);
                    } else {
                        silent.run();
                    }
                },
                failure -> silent.run());
    }
}
