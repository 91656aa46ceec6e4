package org.ciranda.internal.chord;

import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.parts.Rounds;

/** Chord's periodic work: stabilize, check the predecessor, fix a finger. */
final class Upkeep {
    private final Overlay overlay;
    private final Ring ring;
    private final Stabilization stabilization;
    private final Rounds rounds;
    private boolean fixing;

    Upkeep(
            Overlay overlay,
            Ring ring,
            Stabilization stabilization,
            Loop loop,
            RandomGenerator random,
            ChordProvider settings) {
        this.overlay = overlay;
        this.ring = ring;
        this.stabilization = stabilization;
        this.rounds = new Rounds(loop, random, settings.quickest(), settings.slowest(), this::round);
    }

    void start() {
        rounds.start();
    }

    void hurry() {
        rounds.hurry();
    }

    void close() {
        rounds.close();
    }

    /** The first finger that the successor list does not make needless. */
    int lowestFinger() {
        return ring.knowsAll()
                ? Id.BITS
                : ring.fingers.lowestBeyond(ring.lastSuccessor().id());
    }

    private void round() {
        stabilization.stabilize();
        stabilization.checkPredecessor();
        fixFinger();
    }

    private void fixFinger() {
        int lowest = lowestFinger();
        if (lowest == Id.BITS) {
            ring.fingers.keepFrom(lowest);
        } else if (!fixing) {
            fixing = true;
            int finger = ring.fingers.nextToFix(lowest);
            overlay.lookup(ring.fingers.start(finger), arc -> {
                fixing = false;
                // One stale finger suggests more, and a newcomer has none.
                if (ring.fingers.set(finger, arc.owner())) {
                    fixFinger();
                }
            });
        }
    }
}
