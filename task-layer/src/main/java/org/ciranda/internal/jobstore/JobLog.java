package org.ciranda.internal.jobstore;

import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;

/** A job's log, as its keeper uses it. It starts with {@link LogEntry.JobOpened}, and whatever earlier keepers appended. */
public interface JobLog extends LogReader {
    /** Higher than any earlier keeper's. */
    long term();

    /** Returns the entry's position. */
    long append(LogEntry entry);

    /** The submitter has had every entry before this position. */
    default void delivered(long position) {}

    /** The {@link LogEntry.JobEnded} at this position is committed. */
    default void ended(long position, JobStatus status) {}
}
