package org.ciranda.internal.raft;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Added;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Message;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;
import org.ciranda.internal.storage.DiskUse;

/** What the members of a group say to each other. */
interface RaftMessages {
    /**
     * @param preVote asks whether the member would vote. It changes nothing, so a member that was cut off disturbs nobody
     * @param firstEntry tells a member without a log how old the group is. Empty if the candidate has only just started the group
     */
    @Tag(40)
    record RequestVote(
            long group,
            long term,
            boolean preVote,
            long lastIndex,
            long lastTerm,
            @Added(1) Bytes firstEntry) implements Request<VoteReply>, Message.Urgent {}

    record VoteReply(long term, boolean granted) {}

    /** Says that the leader is alive. Unlike {@link AppendEntries}, it never waits for a disk or behind large entries. */
    @Tag(41)
    record Heartbeat(long group, long term, Bytes payload, Optional<Recovery> recovery)
            implements Request<HeartbeatAck>, Message.Urgent {}

    /**
     * @param damageId 0, unless the member's log is damaged. Then it is a random number that names this damage
     * @param filledIndex how far it has the log, with all the data that the entries refer to
     */
    record HeartbeatAck(
            long term,
            long damageId,
            @Added(1) Optional<DiskUse> disk,
            @Added(2) long filledIndex) {}

    /** The leader has committed the entry at this index since it was told of this damage, and without that member. */
    record Recovery(long damageId, long index) {}

    @Tag(42)
    record AppendEntries(long group, long term, long previousIndex, long previousTerm, List<LogRecord.Entry> entries)
            implements Request<AppendReply> {}

    /** @param lastIndex on success, how far the log now matches on disk; otherwise, the previous index to try next */
    record AppendReply(
            long term,
            boolean success,
            long lastIndex,
            @Added(1) Optional<DiskUse> disk) {}
}
