package org.ciranda.task.log;

import java.util.function.Consumer;

/** The committed part of a job's log, which never changes. The first entry is at position 1. */
public interface LogReader {
    /** The last committed position. */
    long committed();

    /** Whether users' values are dropped once they have been delivered. */
    default boolean forgets() {
        return false;
    }

    /** Reads about one batch, from a position that is committed. */
    void read(long from, Consumer<Page> read, Consumer<String> failed);
}
