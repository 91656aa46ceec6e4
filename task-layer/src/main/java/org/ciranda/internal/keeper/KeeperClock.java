package org.ciranda.internal.keeper;

import org.ciranda.comm.Loop;

/** A keeper's wall clock, in microseconds. It is read once for a batch of events, not once for each task. */
final class KeeperClock {
    private final Loop loop;
    private long now;

    KeeperClock(Loop loop) {
        this.loop = loop;
    }

    void update() {
        now = loop.wallMicros();
    }

    long now() {
        return now;
    }
}
