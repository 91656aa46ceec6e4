package org.ciranda.internal.raft;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.raft.LogRecord.Entry;
import org.ciranda.internal.raft.LogRecord.HardState;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Budgets;
import org.ciranda.internal.storage.DamagedFileException;
import org.ciranda.internal.storage.DiskUse;
import org.ciranda.internal.storage.FrameFile;
import org.ciranda.internal.storage.ThrottledIo;

/**
 * One member's copy of a log. Memory holds only its index and its newest entries. A change takes effect at once, and reaches
 * the disk in a batch with others: nobody may be told of it before {@link #whenSynced}.
 *
 * <p>While a log grows, its index is saved every few seconds, so that loading it reads only the entries after that. Damage to
 * the earlier ones shows when they are read. The saved index is then deleted, and the next load finds the damage.
 */
public final class RaftLog {

    private static final Duration UPKEEP_INTERVAL = Duration.ofSeconds(2);

    /**
     * What all the logs of a node share.
     *
     * @param background for work that may wait, and whose order does not matter
     */
    public record Services(Loop loop, BlockingIo io, BlockingIo background, CatchUpThrottle catchUp, Budgets budgets) {

        public Services(Loop loop, BlockingIo io, Budgets budgets) {
            this(loop, io, new ThrottledIo(io), new CatchUpThrottle(), budgets);
        }
    }

    private final LogFiles files;
    private final Services services;
    private final Consumer<IOException> onFailure;
    private final CoalescedTask flush;
    private final ResettableTimer upkeep;
    private final LogIndex index = new LogIndex();
    private final EntryCache cache;
    private final EntryReader reader;
    private final List<byte[]> unwritten = new ArrayList<>();
    private final List<Runnable> waiters = new ArrayList<>();

    private LongConsumer snapshotDue = unused -> {};
    private long written = FrameFile.START;
    private long lastFrame;
    private long endAtUpkeep;
    private long indexedEnd = FrameFile.START;
    private long indexedEntries;

    /** The entry up to which the next upkeep asks for a snapshot, by when it is all but sure to be committed; 0 for none. */
    private long nextSnapshot;

    private boolean writing;
    private boolean failed;
    private boolean damaged;
    private boolean closed;

    /** @param onFailure is told if a read or a write fails, and should close the log */
    public RaftLog(LogFiles files, Services services, Consumer<IOException> onFailure) {
        this.files = files;
        this.services = services;
        this.onFailure = onFailure;
        this.flush = new CoalescedTask(services.loop, this::flush);
        this.upkeep = new ResettableTimer(services.loop, this::upkeep);
        this.cache = new EntryCache(services.budgets.memory());
        this.reader = new EntryReader(files.entries, index, services.background);
    }

    /** Reads the files. Comes before all else. */
    public void load(Runnable loaded, Consumer<IOException> loadFailed) {
        load(new LogScan(files, index), loaded, loadFailed);
    }

    public Loop loop() {
        return services.loop;
    }

    /** Whether records that had been on the disk are missing. The log then has those before the first that is. */
    public boolean isDamaged() {
        return damaged;
    }

    public Optional<Bytes> firstEntry() {
        return index.firstEntry();
    }

    public long lastIndex() {
        return index.lastIndex();
    }

    public long lastTerm() {
        return termAt(lastIndex());
    }

    public long termAt(long entry) {
        return index.termAt(entry);
    }

    public boolean has(long entry, long term) {
        return entry <= lastIndex() && termAt(entry) == term;
    }

    /** As of the last entry that changed them, committed or not. */
    public List<Peer> members() {
        return index.members();
    }

    /** The bytes of its file. */
    public long size() {
        return index.end();
    }

    /** Runs an action once all that has been written so far is on the disk. */
    public void whenSynced(Runnable action) {
        waiters.add(action);
        flush.request();
    }

    /** Reads about one batch of the entries from one index to another, both included. */
    public void read(long from, long to, Consumer<List<Entry>> read, Consumer<IOException> readFailed) {
        if (isCached(from)) {
            read.accept(cache.read(from, to));
            return;
        }
        reader.read(from, Math.min(to, cache.firstIndex() - 1), written, read, e -> {
            if (!closed) {
                if (e instanceof DamagedFileException) {
                    services.io.run(files::deleteDerived, () -> {}, unused -> {});
                }
                onFailure.accept(e);
            }
            readFailed.accept(e);
        });
    }

    /** The listener is given the entry up to which it should {@link #saveSnapshot}: now and then, if the log is long. */
    public void onSnapshotDue(LongConsumer listener) {
        snapshotDue = listener;
        if (indexedEntries > 0 && !damaged) {
            nextSnapshot = lastIndex();
            upkeep.within(UPKEEP_INTERVAL);
        }
    }

    /** Gives the latest snapshot, if there is a whole one that fits the log. */
    public void readSnapshot(Consumer<Optional<Snapshot>> read) {
        if (indexedEntries > 0) {
            services.background.call(
                    files.snapshot::read,
                    found -> read.accept(found.filter(snapshot -> has(snapshot.index(), snapshot.term()))),
                    e -> read.accept(Optional.empty()));
        } else {
            read.accept(Optional.empty());
        }
    }

    public void saveSnapshot(Snapshot snapshot) {
        if (!closed) {
            services.io.run(() -> files.snapshot.write(snapshot), () -> {}, unused -> {});
        }
    }

    /** Nothing more will be added. The log needs no further snapshot, but its index should cover it. */
    public void seal() {
        snapshotDue = unused -> {};
        saveIndexIfDue();
    }

    public boolean isClosed() {
        return closed;
    }

    /** Writes and confirms nothing more, and frees its memory. What has reached the disk can still be read. */
    public void close() {
        closed = true;
        upkeep.close();
        cache.clear(Long.MAX_VALUE);
        unwritten.clear();
        waiters.clear();
    }

    HardState hardState() {
        return index.hardState();
    }

    boolean isCached(long entry) {
        return entry >= cache.firstIndex();
    }

    CatchUpThrottle catchUp() {
        return services.catchUp;
    }

    DiskUse diskUse() {
        return DiskUse.check(services.budgets.disk());
    }

    /** This empty log may not always have been empty. */
    void markDamaged() {
        damaged = true;
    }

    /** Goes on after the last whole record, with this state in place of the one that may be lost. */
    void recover(HardState state) {
        damaged = false;
        write(state);
    }

    LogEnd end() {
        return new LogEnd(lastTerm(), lastIndex());
    }

    /** The index of the last entry that changed the members. */
    long membersIndex() {
        return index.membersIndex();
    }

    void write(LogRecord record) {
        if (closed) {
            return;
        }
        byte[] frame = record.toFrame();
        if (record instanceof Entry entry) {
            cache.add(entry, index.end());
        }
        index.add(record, frame.length);
        lastFrame = FrameFile.fingerprint(frame);
        unwritten.add(frame);
        flush.request();
        if (!upkeep.isSet()) {
            upkeep.after(UPKEEP_INTERVAL);
        }
    }

    private void load(LogScan scan, Runnable loaded, Consumer<IOException> loadFailed) {
        services.background.call(
                scan::step,
                result -> {
                    if (result.isEmpty()) {
                        load(scan, loaded, loadFailed);
                        return;
                    }
                    written = index.end();
                    damaged = result.get().damaged();
                    indexedEnd = result.get().indexedEnd();
                    indexedEntries = result.get().indexedEntries();

                    lastFrame = result.get().lastFrame();
                    loaded.run();
                },
                loadFailed);
    }

    private void flush() {
        if (writing || failed || closed) {
            return;
        }
        List<byte[]> frames = List.copyOf(unwritten);
        List<Runnable> served = List.copyOf(waiters);
        unwritten.clear();
        waiters.clear();
        if (frames.isEmpty()) {
            serve(served);
            return;
        }
        writing = true;
        long from = written;
        long to = index.end();
        services.io.run(
                () -> files.entries.write(from, frames),
                () -> {
                    writing = false;
                    written = to;
                    cache.shrink(written);
                    serve(served);
                    flush();
                },
                e -> {
                    failed = true;
                    if (!closed) {
                        onFailure.accept(e);
                    }
                });
    }

    private void serve(List<Runnable> served) {
        for (Runnable action : served) {
            if (!closed) {
                action.run();
            }
        }
    }

    /** Runs while the log grows, and once more. So an idle log has neither a timer nor a cache. */
    private void upkeep() {
        if (nextSnapshot > 0) {
            snapshotDue.accept(Math.min(nextSnapshot, lastIndex()));
        }
        nextSnapshot = saveIndexIfDue() ? lastIndex() : 0;
        if (index.end() != endAtUpkeep || (written < index.end() && !failed)) {
            endAtUpkeep = index.end();
            upkeep.after(UPKEEP_INTERVAL);
        } else {
            cache.clear(written);
        }
    }

    private boolean saveIndexIfDue() {
        if (damaged || !LogIndex.isWorthSaving(index.end() - indexedEnd, lastIndex() - indexedEntries)) {
            return false;
        }

        indexedEnd = index.end();
        indexedEntries = lastIndex();
        LogIndex.Saved saved = index.save(lastFrame);
        whenSynced(() -> services.io.run(() -> files.index.write(saved), () -> {}, unused -> {}));
        return true;
    }
}
