package org.ciranda.internal.raft;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Tag;

/** A record of a {@link RaftLogFile}. */
public sealed interface LogRecord {
    /** The member's current term, and the candidate that it has voted for in that term. */
    @Tag(1355436283)
    record HardState(long term, Optional<Id> votedFor) implements LogRecord {}

    /**
     * One entry of the log. It replaces whatever the file had at this index and after it.
     *
     * @param index from 1
     * @param members empty, unless this entry changes them
     */
    @Tag(2368532)
    record Entry(long index, long term, List<Peer> members, Bytes payload) implements LogRecord {}
}
