package org.ciranda.internal.chord;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;

/**
 * Draws a node uniformly. The owner of a random key would favour nodes with long arcs; but every node is equally
 * likely to lie in a window of fixed width at a random key. So draw a window, then a place among the r that it could
 * hold, and try again if that place is empty.
 */
final class RandomDraw {
    private static final int MAX_TRIES = 16;

    private final Overlay overlay;
    private final Ring ring;
    private final RandomGenerator random;
    private final Consumer<Optional<Peer>> drawn;
    private int tries;

    RandomDraw(Overlay overlay, Ring ring, RandomGenerator random, Consumer<Optional<Peer>> drawn) {
        this.overlay = overlay;
        this.ring = ring;
        this.random = random;
        this.drawn = drawn;
    }

    void draw() {
        List<Peer> successors = ring.successors();
        if (successors.isEmpty()) {
            drawn.accept(Optional.empty());
        } else if (ring.knowsAll() || ++tries > MAX_TRIES) {
            drawn.accept(Optional.of(successors.get(random.nextInt(successors.size()))));
        } else {
            // Half of our own list's span: a window then seldom holds more than r nodes.
            double width = Keys.distance(ring.self.id(), ring.lastSuccessor().id()) / 2;
            Id key = Id.random(random);
            int place = random.nextInt(successors.size());
            overlay.lookup(key, arc -> pick(arc.nodes(), key, width, place));
        }
    }

    private void pick(List<Peer> nodes, Id key, double width, int place) {
        Peer node = place < nodes.size() ? nodes.get(place) : ring.self;
        if (!node.equals(ring.self) && Keys.distance(key, node.id()) < width) {
            drawn.accept(Optional.of(node));
        } else {
            draw();
        }
    }
}
