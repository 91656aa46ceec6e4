package org.ciranda.internal.raft;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.ciranda.internal.raft.LogRecord.Entry;
import org.ciranda.internal.storage.Budget;

/** A log's newest entries, up to the last one. It counts against the node's memory budget. */
final class EntryCache {

    private static final long MAX_BYTES = 4 << 20;

    /** Kept whatever the budget says, so that a log of small entries is not read back from the disk at every step. */
    private static final long MIN_BYTES = 64 << 10;

    /** What a cached entry takes besides its payload. */
    private static final int ENTRY_OVERHEAD = 128;

    /** A read takes no further entry once it has this much. */
    private static final int BATCH_BYTES = 1 << 20;

    /** @param offset where the entry lies in the file, or will */
    private record Cached(Entry entry, long offset) {

        long weight() {
            return (long) entry.payload().size() + ENTRY_OVERHEAD;
        }
    }

    private final Budget memory;
    private final NavigableMap<Long, Cached> entries = new TreeMap<>();
    private long bytes;

    EntryCache(Budget memory) {
        this.memory = memory;
    }

    /** Replaces the entries from this one on. */
    void add(Entry entry, long offset) {
        while (!entries.isEmpty() && entries.lastKey() >= entry.index()) {
            count(-entries.pollLastEntry().getValue().weight());
        }
        Cached cached = new Cached(entry, offset);
        entries.put(entry.index(), cached);
        count(cached.weight());
    }

    /** The entries before this one are only on the disk. */
    long firstIndex() {
        return entries.isEmpty() ? Long.MAX_VALUE : entries.firstKey();
    }

    /** About one batch of the entries from one index to another. */
    List<Entry> read(long from, long to) {
        List<Entry> batch = new ArrayList<>();
        long size = 0;
        for (Cached cached : entries.subMap(from, true, to, true).values()) {
            batch.add(cached.entry);
            size += cached.entry.payload().size();
            if (size >= BATCH_BYTES) {
                break;
            }
        }
        return batch;
    }

    /** Drops as many of the oldest entries as it must, among those that lie before an offset. */
    void shrink(long written) {
        while ((bytes > MAX_BYTES || (bytes > MIN_BYTES && memory.isCacheTooLarge())) && isFirstBefore(written)) {
            dropFirst();
        }
    }

    /** Drops all the entries that lie before an offset. */
    void clear(long written) {
        while (isFirstBefore(written)) {
            dropFirst();
        }
    }

    private boolean isFirstBefore(long offset) {
        return !entries.isEmpty() && entries.firstEntry().getValue().offset < offset;
    }

    private void dropFirst() {
        count(-entries.pollFirstEntry().getValue().weight());
    }

    private void count(long more) {
        bytes += more;
        memory.cache(more);
    }
}
