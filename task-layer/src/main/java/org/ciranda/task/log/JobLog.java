package org.ciranda.task.log;

import org.ciranda.task.JobStatus;

/** A job's log in its keeper's hands. It starts with {@link Entry.Opened}, and whatever earlier keepers appended. */
public interface JobLog extends LogReader {
    /** Higher than any earlier keeper's. */
    long epoch();

    /** Returns the entry's position. */
    long append(Entry entry);

    /** Sets what to run, on a later turn of the loop, whenever more is committed. */
    void onCommit(Runnable listener);

    /** The submitter has had every entry before this position. */
    default void delivered(long position) {}

    /** The {@link Entry.Ended} at this position is committed. */
    default void ended(long position, JobStatus status) {}
}
