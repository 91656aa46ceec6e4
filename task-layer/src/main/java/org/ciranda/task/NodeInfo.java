package org.ciranda.task;

import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;

/**
 * A node as it describes itself.
 *
 * @param since when it started, in microseconds since 1970 by its own clock
 */
public record NodeInfo(Peer peer, String siteName, long since, Machine machine) {
    public Id id() {
        return peer.id();
    }
}
