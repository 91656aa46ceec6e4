package org.ciranda.task.policy;

import org.ciranda.comm.Id;

/** Who a node is, and what it says that it offers. Its id and its site are proved by its certificate. */
public interface NodeDescription {
    Id id();

    Id site();

    String siteName();

    /** {@code HOST:PORT}; in the simulator, the machine's name. */
    String address();

    /** When it started, in microseconds since 1970 by its own clock. */
    long since();

    MachineView machine();
}
