package org.ciranda.internal.raft;

import org.ciranda.comm.Bytes;

/**
 * The application's state after the entry with this index and term. It holds for any log that has that entry, so it need not
 * wait for the entry to be committed. The entries stay in the log.
 */
public record Snapshot(long index, long term, Bytes state) {}
