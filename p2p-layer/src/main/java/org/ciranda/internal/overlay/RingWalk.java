package org.ciranda.internal.overlay;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;

/** Lists all nodes of the ring. Each lookup starts after the last node that the previous lookup returned. */
public final class RingWalk {
    private static final int MAX_NODES = 50_000;

    private final Overlay overlay;
    private final Id origin;
    private final Consumer<List<Peer>> done;
    private final Map<Id, Peer> seen = new TreeMap<>();
    private Id reached;
    private boolean stopped;

    private RingWalk(Overlay overlay, Id origin, Consumer<List<Peer>> done) {
        this.overlay = overlay;
        this.origin = origin;
        this.reached = origin;
        this.done = done;
    }

    /**
     * Calls back with the nodes in the order of their ids. Some may have died without their neighbours noticing yet.
     */
    public static RingWalk start(Overlay overlay, Peer self, Consumer<List<Peer>> done) {
        RingWalk walk = new RingWalk(overlay, self.id(), done);
        walk.seen.put(self.id(), self);
        overlay.lookup(self.id(), walk::arcFound);
        return walk;
    }

    /** Stops the walk, which misleading nodes could prolong for ever, and returns the nodes found so far. */
    public List<Peer> stop() {
        stopped = true;
        return List.copyOf(seen.values());
    }

    private void arcFound(Overlay.Arc arc) {
        if (stopped) {
            return;
        }
        Id before = reached;
        for (Peer node : arc.nodes()) {
            if (Keys.between(reached, node.id(), origin)) {
                seen.put(node.id(), node);
                reached = node.id();
            } else if (!reached.equals(origin)) {
                finish();
                return;
            }
        }
        if (reached.equals(before) || seen.size() >= MAX_NODES) {
            finish();
        } else {
            overlay.lookup(Keys.next(reached), this::arcFound);
        }
    }

    private void finish() {
        done.accept(List.copyOf(seen.values()));
    }
}
