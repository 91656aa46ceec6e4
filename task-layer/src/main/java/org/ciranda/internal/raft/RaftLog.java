package org.ciranda.internal.raft;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.internal.raft.LogRecord.Entry;
import org.ciranda.internal.raft.LogRecord.HardState;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FrameFile;
import org.jspecify.annotations.Nullable;

/**
 * One member's copy of a log. Memory holds only where each entry lies in the file, and the newest entries. A change takes
 * effect at once, and reaches the disk in a batch with others: nobody may be told of it before {@link #whenSynced}.
 */
public final class RaftLog {
    private static final long CACHE_BYTES = 4 << 20;

    /** What a cached entry takes besides its payload. */
    private static final int ENTRY_OVERHEAD = 128;

    /** A read takes no further entry once it has this much. */
    private static final int BATCH_BYTES = 1 << 20;

    private record Location(long term, FrameFile.Span span) {}

    private final FrameFile file;
    private final BlockingIo io;
    private final Consumer<IOException> onFailure;
    private final CoalescedTask flush;
    private final List<Location> locations = new ArrayList<>();
    private final NavigableMap<Long, List<Peer>> members = new TreeMap<>();
    private final NavigableMap<Long, Entry> cache = new TreeMap<>();
    private final List<byte[]> unwritten = new ArrayList<>();
    private final List<Runnable> waiters = new ArrayList<>();
    private HardState hardState = new HardState(0, Optional.empty(), 0, 0);
    private @Nullable Bytes firstEntry;
    private long cachedBytes;
    private long written = FrameFile.START;
    private long end = FrameFile.START;
    private boolean writing;
    private boolean failed;
    private boolean damaged;

    /** @param onFailure is told if a read or a write fails. After a write, nothing more is written or confirmed */
    public RaftLog(FrameFile file, Loop loop, BlockingIo io, Consumer<IOException> onFailure) {
        this.file = file;
        this.io = io;
        this.onFailure = onFailure;
        this.flush = new CoalescedTask(loop, this::flush);
    }

    /** Reads the file. Blocks, and comes before all else. */
    public RaftLog load() throws IOException {
        FrameFile.Scan scan = file.scan((body, span) -> apply(LogRecord.decode(body), span));
        end = scan.end();
        written = end;
        damaged = scan.damaged();
        return this;
    }

    /** Whether records that had been on the disk are missing. The log then has those before the first that is. */
    public boolean isDamaged() {
        return damaged;
    }

    public Optional<Bytes> firstEntry() {
        return Optional.ofNullable(firstEntry);
    }

    public long lastIndex() {
        return locations.size();
    }

    public long lastTerm() {
        return termAt(lastIndex());
    }

    public long termAt(long index) {
        return index == 0 ? 0 : location(index).term;
    }

    public boolean has(long index, long term) {
        return index <= lastIndex() && termAt(index) == term;
    }

    /** As of the last entry that changed them, committed or not. */
    public List<Peer> members() {
        return members.isEmpty() ? List.of() : members.lastEntry().getValue();
    }

    /** Runs an action once all that has been written so far is on the disk. */
    public void whenSynced(Runnable action) {
        waiters.add(action);
        flush.request();
    }

    /** Reads about one batch of the entries from one index to another, both included. */
    public void read(long from, long to, Consumer<List<Entry>> read, Consumer<IOException> readFailed) {
        boolean cached = cache.containsKey(from);
        long last = cached || cache.isEmpty() ? to : Math.min(to, cache.firstKey() - 1);
        List<FrameFile.Span> spans = new ArrayList<>();
        for (long bytes = 0; from + spans.size() <= last && bytes < BATCH_BYTES; ) {
            FrameFile.Span span = location(from + spans.size()).span;
            spans.add(span);
            bytes += span.length();
        }
        if (cached) {
            read.accept(List.copyOf(cache.subMap(from, from + spans.size()).values()));
            return;
        }
        io.call(
                () -> {
                    List<Entry> entries = new ArrayList<>();
                    for (FrameFile.Span span : spans) {
                        entries.add((Entry) LogRecord.decode(file.read(span)));
                    }
                    return entries;
                },
                read,
                e -> {
                    onFailure.accept(e);
                    readFailed.accept(e);
                });
    }

    HardState hardState() {
        return hardState;
    }

    /** Goes on after the last whole record, with this state in place of the one that may be lost. */
    void recover(HardState state) {
        damaged = false;
        write(state);
    }

    /** Whether this log has an entry, or has later ones that could have replaced it. */
    boolean isAtLeast(long term, long index) {
        return lastTerm() != term ? lastTerm() > term : lastIndex() >= index;
    }

    /** The index of the last entry that changed the members. */
    long membersIndex() {
        return members.isEmpty() ? 0 : members.lastKey();
    }

    void write(LogRecord record) {
        byte[] frame = record.toFrame();
        apply(record, new FrameFile.Span(end, frame.length));
        end += frame.length;
        unwritten.add(frame);
        flush.request();
        if (record instanceof Entry entry) {
            while (!cache.isEmpty() && cache.lastKey() >= entry.index()) {
                cachedBytes -= weight(cache.pollLastEntry().getValue());
            }
            cache.put(entry.index(), entry);
            cachedBytes += weight(entry);
        }
    }

    private void apply(LogRecord record, FrameFile.Span span) {
        if (record instanceof HardState newer) {
            hardState = newer;
        } else if (record instanceof Entry entry) {
            locations.subList((int) entry.index() - 1, locations.size()).clear();
            locations.add(new Location(entry.term(), span));
            members.tailMap(entry.index()).clear();
            if (!entry.members().isEmpty()) {
                members.put(entry.index(), entry.members());
            }
            if (entry.index() == 1) {
                firstEntry = entry.payload();
            }
        }
    }

    private void flush() {
        if (writing || failed) {
            return;
        }
        List<byte[]> frames = List.copyOf(unwritten);
        List<Runnable> served = List.copyOf(waiters);
        unwritten.clear();
        waiters.clear();
        if (frames.isEmpty()) {
            served.forEach(Runnable::run);
            return;
        }
        writing = true;
        long from = written;
        long to = end;
        io.run(
                () -> file.write(from, frames),
                () -> {
                    writing = false;
                    written = to;
                    evict();
                    served.forEach(Runnable::run);
                    flush();
                },
                e -> {
                    failed = true;
                    onFailure.accept(e);
                });
    }

    private void evict() {
        while (cachedBytes > CACHE_BYTES && location(cache.firstKey()).span.offset() < written) {
            cachedBytes -= weight(cache.pollFirstEntry().getValue());
        }
    }

    private Location location(long index) {
        return locations.get((int) index - 1);
    }

    private static long weight(Entry entry) {
        return (long) entry.payload().size() + ENTRY_OVERHEAD;
    }
}
