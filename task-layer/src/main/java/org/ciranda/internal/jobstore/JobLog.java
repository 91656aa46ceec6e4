package org.ciranda.internal.jobstore;

import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;

/** A job's log in its keeper's hands. It starts with {@link org.ciranda.internal.protocol.LogEntry.JobOpened}, and whatever earlier keepers appended. */
public interface JobLog extends LogReader {
    /** Higher than any earlier keeper's. */
    long term();

    /** Returns the entry's position. */
    long append(LogEntry entry);

    /** Sets what to run, on a later turn of the loop, whenever more is committed. */
    void onCommit(Runnable listener);

    /** The submitter has had every entry before this position. */
    default void delivered(long position) {}

    /** The {@link org.ciranda.internal.protocol.LogEntry.JobEnded} at this position is committed. */
    default void ended(long position, JobStatus status) {}
}
