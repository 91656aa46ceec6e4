package org.ciranda.internal.keeper;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.ciranda.event.AttemptState;
import org.ciranda.internal.protocol.AttemptId;
import org.jspecify.annotations.Nullable;

/** Records which node has which attempt, and logs each start and end. What that means for a task is decided elsewhere. */
final class LeaseTable {
    private final JobContext context;
    private final Consumer<Lease> onEnd;

    /** By {@link AttemptId#key}. Their tasks are not the job's, so they cannot be found through those. */
    private final Map<Long, Lease> spotChecks = new HashMap<>();

    private long onTrusted;

    LeaseTable(JobContext context, Consumer<Lease> onEnd) {
        this.context = context;
        this.onEnd = onEnd;
    }

    /** How many attempts the trusted nodes have. */
    long onTrusted() {
        return onTrusted;
    }

    @Nullable
    Lease spotCheck(AttemptId id) {
        return spotChecks.get(id.key());
    }

    Lease add(Lease lease) {
        lease.task().add(lease);
        if (lease.task().isSpotCheck()) {
            spotChecks.put(lease.id().key(), lease);
        }
        link(lease);
        return lease;
    }

    void move(Lease lease, JobNode thief, AttemptId newer) {
        unlink(lease);
        lease.moveTo(thief, newer);
        link(lease);
    }

    void start(Lease lease, long time) {
        if (lease.state() == AttemptState.QUEUED) {
            lease.start(time, context.clock().now());
            context.log().attempt(lease.toLog(""));
        }
    }

    /** Every lease ends here, whether its attempt ended, was cancelled or was lost. */
    void end(Lease lease, AttemptState state, long time, String cause) {
        unlink(lease);
        if (lease.task().isSpotCheck()) {
            spotChecks.remove(lease.id().key());
        }
        lease.end(state, time);
        context.log().attempt(lease.toLog(cause));
        onEnd.accept(lease);
    }

    /** Ends a lease, and tells its node to drop the attempt. */
    void cancel(Lease lease, String cause) {
        end(lease, AttemptState.CANCELLED, context.clock().now(), cause);
        context.outbox().cancel(lease.node(), lease.id());
    }

    private void link(Lease lease) {
        onTrusted += lease.wasPlacedOnGuest() ? 0 : 1;
        lease.node().attempts().link(lease);
        context.nodes().changed(lease.node());
    }

    private void unlink(Lease lease) {
        onTrusted -= lease.wasPlacedOnGuest() ? 0 : 1;
        lease.node().attempts().unlink(lease);
        context.nodes().changed(lease.node());
    }
}
