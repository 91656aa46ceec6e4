package org.ciranda.internal.blob;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.math.LongMath;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.FetchFailure;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Budget;
import org.ciranda.internal.storage.Budgets;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which blobs this peer has, and who needs them. A blob that nobody has pinned is only cached: it is deleted when its time is
 * up, or sooner if the disk budget needs the room.
 */
final class BlobStore {
    private static final Logger LOG = LoggerFactory.getLogger(BlobStore.class);

    /** How long what an earlier process has left waits for a job to claim it. */
    private static final Duration LEFT_OVER = Duration.ofHours(1);

    /** Logs grow without telling the store, so it looks at the budget this often while it has a cache. */
    private static final Duration EVICTION_INTERVAL = Duration.ofMinutes(1);

    /** What an entry takes of the heap. */
    private static final int ENTRY_BYTES = 400;

    private static final long MANIFEST_CACHE_BYTES = 4 << 20;

    /** A blob that is here, or pinned, or both. */
    static final class Entry {
        final Bytes digest;
        final List<BlobPins> pinnedBy = new ArrayList<>(1);

        /** What its file takes or is about to take; -1 if it has none. */
        long size = -1;

        /** Whether its file is thought to have all its bytes. */
        boolean present;

        /** Whether this process has written or read the whole file, and seen no damage since. */
        boolean checked;

        boolean synced;

        /** Whether it is to go as soon as it has no pins, however long those would have it cached. */
        boolean unwanted;

        long expires = Long.MIN_VALUE;

        Entry(Bytes digest) {
            this.digest = digest;
        }
    }

    private final Loop loop;
    private final BlobFiles files;
    private final List<BlockingIo> io;
    private final Budget disk;
    private final long maxEntries;
    private final Map<Bytes, Entry> entries = new HashMap<>();
    private final NavigableSet<Entry> cached = new TreeSet<>(Comparator.<Entry>comparingLong(entry -> entry.expires)
            .thenComparing(entry -> entry.digest.array(), Arrays::compare));
    private final Cache<Bytes, Manifest> manifests = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MANIFEST_CACHE_BYTES)
            .weigher((Bytes digest, Manifest manifest) ->
                    ENTRY_BYTES + manifest.hashes().size() / 8)
            .build();
    private final ResettableTimer eviction;
    private boolean isLoaded;

    BlobStore(Loop loop, BlobFiles files, List<BlockingIo> io, Budgets budgets) {
        this.loop = loop;
        this.files = files;
        this.io = io;
        this.disk = budgets.disk();
        this.maxEntries = budgets.memory().limit() / ENTRY_BYTES;
        this.eviction = new ResettableTimer(loop, this::evict);
    }

    /** Takes up what an earlier process has left. */
    void load(Consumer<List<Blob>> loaded, Consumer<IOException> failed) {
        io.get(0)
                .call(
                        files::list,
                        sizes -> {
                            List<Blob> found = sizes.entrySet().stream()
                                    .map(file -> new Blob(
                                            Bytes.wrap(HexFormat.of().parseHex(file.getKey())), file.getValue()))
                                    .toList();
                            found.forEach(blob -> change(blob.digest(), entry -> {
                                entry.size = blob.size();
                                entry.present = true;
                                entry.expires = loop.nanos() + LEFT_OVER.toNanos();
                            }));
                            isLoaded = true;
                            loaded.accept(found);
                        },
                        failed);
    }

    void startEmpty() {
        isLoaded = true;
    }

    boolean isLoaded() {
        return isLoaded;
    }

    BlobFiles files() {
        return files;
    }

    /** All work on one blob's file is done in order. */
    BlockingIo io(Bytes digest) {
        return io.get(Math.floorMod(digest.hashCode(), io.size()));
    }

    @Nullable
    Entry find(Bytes digest) {
        return entries.get(digest);
    }

    boolean has(Bytes digest) {
        Entry entry = entries.get(digest);
        return entry != null && entry.present;
    }

    boolean isPinned(Bytes digest) {
        Entry entry = entries.get(digest);
        return entry != null && !entry.pinnedBy.isEmpty();
    }

    /** How many blobs are pinned. */
    int pinned() {
        return entries.size() - cached.size();
    }

    void pin(Bytes digest, BlobPins pins) {
        change(digest, entry -> {
            entry.pinnedBy.add(pins);
            entry.unwanted = false;
        });
    }

    void unpin(Bytes digest, BlobPins pins, Duration linger) {
        change(digest, entry -> {
            entry.pinnedBy.remove(pins);
            entry.expires = entry.unwanted ? entry.expires : Math.max(entry.expires, loop.nanos() + linger.toNanos());
        });
    }

    /** The blob is not to be cached once nobody has it pinned. */
    void expire(Bytes digest) {
        change(digest, entry -> {
            entry.expires = Long.MIN_VALUE;
            entry.unwanted = true;
        });
    }

    /**
     * Why a blob of this size cannot be fetched now; empty if it can.
     *
     * @param reserve the share of the budget that must stay free after it
     */
    Optional<FetchFailure> objection(long size, double reserve) {
        if (size > disk.limit()) {
            return Optional.of(new FetchFailure(
                    FetchFailure.Kind.TOO_LARGE,
                    "a value of %d MB is larger than its disk budget of %d MB"
                            .formatted(size >> 20, disk.limit() >> 20)));
        }
        return disk.requestRoomFor(LongMath.saturatedAdd(size, (long) (reserve * (double) disk.limit())))
                        && (double) pinned() <= (1 - reserve) * (double) maxEntries
                ? Optional.empty()
                : Optional.of(new FetchFailure(
                        FetchFailure.Kind.NO_ROOM, "its disk budget of %d MB is full".formatted(disk.limit() >> 20)));
    }

    /** Counts a file against the budget before it is written. */
    void reserve(Bytes digest, long size) {
        change(digest, entry -> entry.size = size);
    }

    /** A blob's file is whole. */
    void stored(Manifest manifest) {
        Bytes digest = manifest.blob().digest();
        if (Manifest.isNeededFor(digest)) {
            manifests.put(digest, manifest);
        }
        change(digest, entry -> {
            entry.size = manifest.size();
            entry.present = true;
            entry.checked = true;
        });
    }

    Optional<Manifest> knownManifest(Bytes digest) {
        return Optional.ofNullable(manifests.getIfPresent(digest));
    }

    /** Deletes a file that is damaged or unfinished. The blob's pins stay. */
    void remove(Bytes digest) {
        change(digest, this::deleteFile);
    }

    /** Evicts the whole cache. */
    void clearCache() {
        List.copyOf(cached).forEach(entry -> expire(entry.digest));
    }

    void close() {
        eviction.close();
    }

    /** Every change of an entry goes through here, which keeps the budget and the cache in step with it. */
    private void change(Bytes digest, Consumer<Entry> change) {
        update(entries.computeIfAbsent(digest, Entry::new), change);
        evict();
    }

    private void update(Entry entry, Consumer<Entry> change) {
        account(entry, -1);
        cached.remove(entry);
        change.accept(entry);
        if (entry.pinnedBy.isEmpty() && (!entry.present || entry.expires <= loop.nanos())) {
            deleteFile(entry);
            entries.remove(entry.digest);
        } else if (entry.pinnedBy.isEmpty()) {
            cached.add(entry);
        }
        account(entry, 1);
    }

    private void account(Entry entry, int sign) {
        long bytes = sign * Math.max(0, entry.size);
        if (entry.pinnedBy.isEmpty()) {
            disk.cache(bytes);
        } else {
            disk.use(bytes);
        }
    }

    private void evict() {
        while (!cached.isEmpty()
                && (cached.first().expires <= loop.nanos() || disk.isCacheTooLarge() || entries.size() > maxEntries)) {
            update(cached.first(), this::deleteFile);
        }
        if (cached.isEmpty()) {
            eviction.cancel();
        } else if (!eviction.isSet()) {
            eviction.after(EVICTION_INTERVAL);
        }
    }

    private void deleteFile(Entry entry) {
        if (entry.size >= 0) {
            io(entry.digest)
                    .run(
                            () -> files.delete(entry.digest.hex()),
                            () -> {},
                            e -> LOG.warn("A blob cannot be deleted: {}", e.toString()));
        }
        entry.size = -1;
        entry.present = false;
        entry.checked = false;
        entry.synced = false;
    }
}
