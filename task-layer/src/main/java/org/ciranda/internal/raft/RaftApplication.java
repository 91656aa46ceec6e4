package org.ciranda.internal.raft;

import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;

/** What one member of a group needs from the code that uses the log, and what it tells that code. */
public interface RaftApplication {
    /** A member's present address. A node keeps its id when it comes back at another one. */
    Peer locate(Peer member);

    /** No leader has been heard for a while. The addresses that {@link #locate} gives may be out of date. */
    void leaderMissing();

    /** This member has written an entry that came from the leader. It may yet be replaced. */
    void appended(long index, Bytes payload);

    /**
     * The first entry that refers to data which this member has yet to get; {@code Long.MAX_VALUE} if there is none. The members change
     * only if the leader, and any new member, have that data. It could otherwise leave the group with the old ones.
     */
    long firstUnfilled();

    /** The payload of an entry that only changes the members. */
    Bytes emptyEntry();

    /** What the leader's next heartbeats carry. */
    Bytes heartbeatPayload();

    void heartbeatReceived(Bytes payload);

    /** This member is the leader, until {@link #steppedDown}. */
    void elected(RaftLeader leader);

    void steppedDown();

    /** The leader has committed more entries. */
    void committed();

    /** Every member has the {@linkplain RaftLeader#finish last entry}, or has had time to get it. The group should be closed. */
    void finished();
}
