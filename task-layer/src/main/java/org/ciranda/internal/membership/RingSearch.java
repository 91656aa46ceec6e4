package org.ciranda.internal.membership;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;

/** Goes clockwise from a key until it has found enough nodes of some kind. It gives up soon, since guests may mislead it. */
final class RingSearch {
    private static final Duration TIMEOUT = Duration.ofMillis(2_500);

    private final Overlay overlay;
    private final Predicate<Peer> wanted;
    private final int count;
    private final Consumer<List<Peer>> done;
    private final ResettableTimer deadline;
    private final Set<Id> seen = new HashSet<>();
    private final List<Peer> found = new ArrayList<>();
    private boolean ended;

    RingSearch(Loop loop, Overlay overlay, Predicate<Peer> wanted, int count, Consumer<List<Peer>> done) {
        this.overlay = overlay;
        this.wanted = wanted;
        this.count = count;
        this.done = done;
        this.deadline = new ResettableTimer(loop, this::finish);
    }

    void start(Id key, int maxLookups) {
        step(key, maxLookups);
        deadline.after(TIMEOUT);
    }

    private void step(Id key, int lookupsLeft) {
        overlay.locate(key, arc -> {
            if (ended) {
                return;
            }
            if (collect(arc.nodes()) && lookupsLeft > 1) {
                step(Keys.next(arc.last().id()), lookupsLeft - 1);
            } else {
                finish();
            }
        });
    }

    /** Returns false if there are enough now, or the search has gone all the way round. */
    private boolean collect(List<Peer> arc) {
        for (Peer node : arc) {
            if (!seen.add(node.id())) {
                return false;
            }
            if (wanted.test(node)) {
                found.add(node);
            }
            if (found.size() == count) {
                return false;
            }
        }
        return true;
    }

    private void finish() {
        ended = true;
        deadline.close();
        done.accept(found);
    }
}
