package org.ciranda.chord;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.p2p.Overlay;

/** Runs Chord's periodic work: often just after a change, and ever more seldom while the ring is stable. */
final class Upkeep {
    private final Overlay overlay;
    private final Ring ring;
    private final Stabilization stabilization;
    private final ChordProvider settings;
    private final RandomGenerator random;
    private final Alarm alarm;
    private Duration pause;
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
        this.settings = settings;
        this.random = random;
        this.alarm = new Alarm(loop, this::round);
        this.pause = settings.slowest();
    }

    void start() {
        alarm.within(jittered());
    }

    void hurry() {
        pause = settings.quickest();
        start();
    }

    void close() {
        alarm.close();
    }

    /** The first finger that the successor list does not make needless. */
    int lowestFinger() {
        return ring.knowsAll()
                ? Id.BITS
                : ring.fingers.lowestBeyond(ring.lastSuccessor().id());
    }

    private void round() {
        pause = Collections.min(List.of(pause.multipliedBy(2), settings.slowest()));
        alarm.after(jittered());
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

    /** From half to one and a half times the pause, so that nodes do not fall into step. */
    private Duration jittered() {
        return Duration.ofNanos((long) (pause.toNanos() * random.nextDouble(0.5, 1.5)));
    }
}
