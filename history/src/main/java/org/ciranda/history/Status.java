package org.ciranda.history;

import java.util.Locale;

/** Where a job, a task or an attempt stands. */
public enum Status {
    WAITING,
    RUNNING,
    DONE,
    FAILED,
    CANCELLED,
    /** An attempt whose node stopped vouching for it. */
    LOST,
    /** A job whose every task has an outcome. */
    FINISHED,
    /** A task of a finished job whose outcome the history did not hear. */
    UNRECORDED;

    /** The word for users. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
