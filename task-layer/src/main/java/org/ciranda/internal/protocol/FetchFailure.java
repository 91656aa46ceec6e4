package org.ciranda.internal.protocol;

/** Why a node could not get a blob. */
public record FetchFailure(Kind kind, String reason) {
    public enum Kind {
        /** Some source did not answer, and may do so later. */
        UNREACHABLE,
        /** Every source answered, and none has it. */
        MISSING,
        /** The node's disk budget has no room for it now. */
        NO_ROOM,
        /** It is larger than the node's whole disk budget. */
        TOO_LARGE,
        /** The node's disk has failed. */
        DISK
    }
}
