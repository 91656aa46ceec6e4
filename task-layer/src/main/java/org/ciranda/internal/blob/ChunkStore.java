package org.ciranda.internal.blob;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.storage.Storage;

/**
 * Chunks of jobs' code, each in a file named by its SHA-256. Chunks that no job has pinned form a cache, which evicts
 * the least recently used first. Blocks, and is thread-safe.
 */
public final class ChunkStore {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final String FOLDER = "chunks";
    private static final int INLINE_BYTES = 4 << 10;

    private final Storage storage;
    private final long capacity;
    private final Map<String, Long> sizes = new LinkedHashMap<>(16, 0.75f, true);
    private final Multiset<String> pins = HashMultiset.create();

    /** Chunks that an earlier process stored, and that this one has not yet checked. */
    private final Set<String> unchecked = new HashSet<>();

    private boolean listed;

    public ChunkStore(Storage storage, long capacity) {
        this.storage = storage;
        this.capacity = capacity;
    }

    public static Bytes digest(byte[] chunk) {
        return Bytes.wrap(Hashing.sha256().hashBytes(chunk).asBytes());
    }

    /** Stores bytes, and pins their chunks once each. */
    public Blob add(byte[] bytes) throws IOException {
        if (bytes.length <= INLINE_BYTES) {
            return new Blob(Bytes.wrap(bytes), List.of());
        }
        List<Bytes> digests = new ArrayList<>();
        for (int from = 0; from < bytes.length; from += CHUNK_BYTES) {
            byte[] chunk = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + CHUNK_BYTES));
            Bytes digest = digest(chunk);
            digests.add(digest);
            if (!pin(List.of(digest)).isEmpty()) {
                put(digest, chunk);
            }
        }
        return new Blob(Bytes.EMPTY, digests);
    }

    public synchronized long size(Blob blob) {
        return blob.inline().size()
                + blob.chunks().stream()
                        .mapToLong(digest -> sizes.getOrDefault(digest.hex(), 0L))
                        .sum();
    }

    public void copy(Blob blob, OutputStream out) throws IOException {
        out.write(blob.inline().array());
        for (Bytes digest : blob.chunks()) {
            out.write(get(digest));
        }
    }

    public byte[] read(Blob blob) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        copy(blob, out);
        return out.toByteArray();
    }

    /** Keeps chunks until they are unpinned as often, and returns those that are not here yet. */
    public synchronized List<Bytes> pin(List<Bytes> digests) throws IOException {
        digests.forEach(digest -> pins.add(digest.hex()));
        return missing(digests);
    }

    public synchronized void unpin(List<Bytes> digests) throws IOException {
        digests.forEach(digest -> pins.remove(digest.hex()));
        long cached = sizes.entrySet().stream()
                .filter(chunk -> !pins.contains(chunk.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        for (var chunks = sizes.entrySet().iterator(); cached > capacity && chunks.hasNext(); ) {
            Map.Entry<String, Long> chunk = chunks.next();
            if (!pins.contains(chunk.getKey())) {
                storage.delete(FOLDER + "/" + chunk.getKey());
                cached -= chunk.getValue();
                chunks.remove();
            }
        }
    }

    synchronized List<Bytes> missing(List<Bytes> digests) throws IOException {
        if (!listed) {
            for (String name : storage.list(FOLDER)) {
                sizes.put(name, storage.size(FOLDER + "/" + name));
            }
            unchecked.addAll(sizes.keySet());
            listed = true;
        }
        for (Bytes digest : digests) {
            if (unchecked.remove(digest.hex())) {
                var unused = readIfWhole(digest);
            }
        }
        return digests.stream()
                .filter(digest -> sizes.get(digest.hex()) == null)
                .toList();
    }

    synchronized byte[] get(Bytes digest) throws IOException {
        return readIfWhole(digest).orElseThrow(() -> new IOException("a cached chunk of the job's code was damaged"));
    }

    /** A chunk that is damaged or has been deleted is forgotten, so that it is fetched again. */
    private Optional<byte[]> readIfWhole(Bytes digest) throws IOException {
        String name = FOLDER + "/" + digest.hex();

        byte[] chunk = storage.size(name) == 0 ? new byte[0] : storage.read(name);
        if (!digest(chunk).equals(digest)) {
            sizes.remove(digest.hex());
            storage.delete(name);
            return Optional.empty();
        }
        return Optional.of(chunk);
    }

    synchronized void put(Bytes digest, byte[] chunk) throws IOException {
        if (!digest(chunk).equals(digest)) {
            throw new IOException("a chunk is not the one that was asked for");
        }
        storage.replace(FOLDER + "/" + digest.hex(), chunk);
        sizes.put(digest.hex(), (long) chunk.length);
    }
}
