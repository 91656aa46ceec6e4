package org.ciranda.internal.host;

/** Why a running attempt has to give up its memory. */
public enum MemoryShortage {
    NONE,
    /** The owner's programs have grown, and the machine has none left. */
    OWNER,
    /** The tasks have grown into memory that the owner needs. Pausing them would free nothing. */
    TASKS,
    /** The tasks hold more than is lent. */
    LIMIT
}
