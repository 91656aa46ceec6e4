package org.ciranda.internal.raft;

/** The term and index of a log's last entry. */
record LogEnd(long term, long index) {

    /** Raft's "at least as up to date": a log that ends here has the other's last entry, or ones that could have replaced it. */
    boolean isAtLeast(LogEnd other) {
        return term != other.term ? term > other.term : index >= other.index;
    }
}
