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
 * Picks a node uniformly at random, by rejection sampling.
 *
 * <p>The owner of a random key would favour nodes with long arcs. But every node is equally likely to lie in a window
 * of fixed width that starts at a random key. So this picks a window and an index below r, the length of the successor
 * list, and tries again if the window has no node at that index.
 */
final class RandomNodeSampler {
    private static final int MAX_TRIES = 16;

    private final Overlay overlay;
    private final RoutingTable table;
    private final RandomGenerator random;
    private final Consumer<Optional<Peer>> drawn;
    private int tries;

    RandomNodeSampler(Overlay overlay, RoutingTable table, RandomGenerator random, Consumer<Optional<Peer>> drawn) {
        this.overlay = overlay;
        this.table = table;
        this.random = random;
        this.drawn = drawn;
    }

    void sample() {
        List<Peer> successors = table.successors();
        if (successors.isEmpty()) {
            drawn.accept(Optional.empty());
        } else if (table.knowsAllNodes() || ++tries > MAX_TRIES) {
            drawn.accept(Optional.of(successors.get(random.nextInt(successors.size()))));
        } else {
            // Half of the span of our successor list, so that a window seldom holds more than r nodes.
            double width = Keys.distance(table.self.id(), table.lastSuccessor().id()) / 2;
            Id key = Id.random(random);
            int index = random.nextInt(successors.size());
            overlay.lookup(key, arc -> pick(arc.nodes(), key, width, index));
        }
    }

    private void pick(List<Peer> nodes, Id key, double width, int index) {
        Peer node = index < nodes.size() ? nodes.get(index) : table.self;
        if (!node.equals(table.self) && Keys.distance(key, node.id()) < width) {
            drawn.accept(Optional.of(node));
        } else {
            sample();
        }
    }
}
