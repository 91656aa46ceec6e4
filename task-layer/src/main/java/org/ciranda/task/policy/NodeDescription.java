package org.ciranda.task.policy;

import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;

/** Who a node is, and what it says that it offers. Its id and its site are proved by its certificate. */
public interface NodeDescription {
    Id id();

    Id site();

    String siteName();

    /** Its id and its site, with its address. */
    Peer peer();

    /** When it started, in microseconds since 1970 by its own clock. */
    long since();

    MachineView machine();
}
