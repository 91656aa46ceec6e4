package org.ciranda.internal.raft;

import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;

/**
 * A group, as one of its members sees it.
 *
 * @param id tells it from the other groups of the same nodes
 * @param log this member's copy
 */
public record RaftGroup(long id, RaftLog log, Messenger messenger, RaftApplication application) {
    Peer self() {
        return messenger.self();
    }

    long term() {
        return log.hardState().term();
    }
}
