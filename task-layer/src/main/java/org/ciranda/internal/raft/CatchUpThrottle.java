package org.ciranda.internal.raft;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.internal.storage.Throttle;

/**
 * Limits the batches that all of a node's groups have read from the disk and are sending to one follower. A node that joins may
 * be recruited by every group at once, and their batches would fill both heaps.
 */
public final class CatchUpThrottle {

    private final Map<Id, Throttle> byFollower = new HashMap<>();

    /** The work is given what it must run, once, when its batch is no longer on its way. */
    void start(Id follower, Consumer<Runnable> work) {
        Throttle throttle = byFollower.computeIfAbsent(follower, unused -> new Throttle());
        throttle.start(() -> work.accept(() -> {
            throttle.finished();
            if (throttle.isIdle()) {
                byFollower.remove(follower, throttle);
            }
        }));
    }
}
