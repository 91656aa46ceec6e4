package org.ciranda.internal.raft;

import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;

/** Lets tests in other packages write a log without a group. */
public final class RaftLogs {
    private RaftLogs() {}

    public static void append(RaftLog log, long term, List<Peer> members, Bytes payload) {
        log.write(new LogRecord.Entry(log.lastIndex() + 1, term, members, payload));
    }
}
