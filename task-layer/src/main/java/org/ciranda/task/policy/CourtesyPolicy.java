package org.ciranda.task.policy;

import java.time.Duration;
import org.ciranda.comm.Bytes;

/**
 * The machine's owner is back: go on, pause or move? A node that yields gives its queue away, takes no new tasks, and
 * pauses each running attempt that it does not move. Called on the node's loop.
 */
public interface CourtesyPolicy extends Policy {
    /** Whether the node should watch its machine for this policy. If not, it is never asked anything. */
    default boolean watches() {
        return true;
    }

    /** Hears each sample, and says whether the node is to yield until the next. */
    boolean yields(Sample sample, Sample.Share need);

    /**
     * Says whether to move an attempt rather than keep it paused. Asked again and again while the node yields,
     * of each attempt that may be moved.
     *
     * @param cost the time to start it elsewhere, and to redo its work since its last checkpoint
     * @param room whether another node has a slot free for it
     */
    boolean moves(Duration cost, boolean room);

    /** What it has learned, which the node keeps in its home and sends nowhere. The policy versions it. */
    default Bytes learned() {
        return Bytes.EMPTY;
    }

    /** Takes up what a policy of this name had {@link #learned}, before the first sample. */
    default void recall(Bytes learned) {}
}
