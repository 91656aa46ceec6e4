package org.ciranda.internal.protocol;

/** Why a node takes no tasks for now. It is all that leaves a machine of what its owner is doing. */
public enum YieldReason {
    PROCESSOR("its owner needs the processor"),
    MEMORY("its owner needs the memory"),
    PAUSED("its owner has paused it"),
    HOURS("it is outside the hours that its owner allows");

    private final String reason;

    YieldReason(String reason) {
        this.reason = reason;
    }

    /** Whether the owner asked for it, rather than the courtesy policy. */
    public boolean isOrdered() {
        return this == PAUSED || this == HOURS;
    }

    public String reason() {
        return reason;
    }
}
