package org.ciranda.internal.chord;

import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.parts.BackoffTimer;

/** Chord's periodic work: {@code stabilize}, {@code check_predecessor} and {@code fix_fingers}. */
final class Maintenance {
    private final Overlay overlay;
    private final RoutingTable table;
    private final Stabilization stabilization;
    private final BackoffTimer timer;
    private boolean fixing;

    Maintenance(
            Overlay overlay,
            RoutingTable table,
            Stabilization stabilization,
            Loop loop,
            RandomGenerator random,
            ChordProvider settings) {
        this.overlay = overlay;
        this.table = table;
        this.stabilization = stabilization;
        this.timer = new BackoffTimer(loop, random, settings.minInterval(), settings.maxInterval(), this::round);
    }

    void start() {
        timer.start();
    }

    void resetInterval() {
        timer.resetInterval();
    }

    void close() {
        timer.close();
    }

    /** The lowest finger that reaches beyond the successor list. */
    int lowestFinger() {
        return table.knowsAllNodes()
                ? Id.BITS
                : table.fingers.lowestBeyond(table.lastSuccessor().id());
    }

    private void round() {
        stabilization.stabilize();
        stabilization.checkPredecessor();
        fixFingers();
    }

    private void fixFingers() {
        int lowest = lowestFinger();
        if (lowest == Id.BITS) {
            table.fingers.keepFrom(lowest);
        } else if (!fixing) {
            fixing = true;
            int finger = table.fingers.nextToFix(lowest);
            overlay.lookup(table.fingers.start(finger), arc -> {
                fixing = false;
                // If one finger was out of date or missing, the next probably is too.
                if (table.fingers.set(finger, arc.owner())) {
                    fixFingers();
                }
            });
        }
    }
}
