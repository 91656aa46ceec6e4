package org.ciranda.p2p;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;

/** Lists the whole ring by going round it: each lookup starts where the stretch that the last one found ends. */
public final class Survey {
    private static final int MOST = 50_000;

    private final Overlay overlay;
    private final Id start;
    private final Consumer<List<Peer>> done;
    private final Map<Id, Peer> seen = new TreeMap<>();
    private Id reached;
    private boolean stopped;

    private Survey(Overlay overlay, Id start, Consumer<List<Peer>> done) {
        this.overlay = overlay;
        this.start = start;
        this.reached = start;
        this.done = done;
    }

    /** Gives the nodes in the order of their ids. Some may have died without their neighbours knowing yet. */
    public static Survey of(Overlay overlay, Peer self, Consumer<List<Peer>> done) {
        Survey survey = new Survey(overlay, self.id(), done);
        survey.seen.put(self.id(), self);
        overlay.lookup(self.id(), survey::found);
        return survey;
    }

    /** Gives up, as one must if nodes on the way mislead it, and returns those found so far. */
    public List<Peer> stop() {
        stopped = true;
        return List.copyOf(seen.values());
    }

    private void found(Overlay.Arc arc) {
        if (stopped) {
            return;
        }
        Id before = reached;
        for (Peer node : arc.nodes()) {
            if (Keys.between(reached, node.id(), start)) {
                seen.put(node.id(), node);
                reached = node.id();
            } else if (!reached.equals(start)) {
                finish();
                return;
            }
        }
        if (reached.equals(before) || seen.size() >= MOST) {
            finish();
        } else {
            overlay.lookup(Keys.next(reached), this::found);
        }
    }

    private void finish() {
        done.accept(List.copyOf(seen.values()));
    }
}
