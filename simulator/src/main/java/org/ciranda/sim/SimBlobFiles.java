package org.ciranda.sim;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Interner;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.blob.BlobFiles;
import org.ciranda.internal.blob.Manifest;
import org.ciranda.internal.blob.NewBlob;
import org.ciranda.internal.protocol.Blob;

/**
 * A machine's blobs, on its simulated disk. Equal pieces on different machines share their
 * memory, so that a large blob can be on many.
 */
final class SimBlobFiles implements BlobFiles {

    /** So many of the pieces that were written last are read from the operating system's cache, at no cost. */
    private static final int CACHED_PIECES = 64;

    private final SimDisk disk;
    private final Interner<Bytes> interner;
    private final Map<String, NavigableMap<Long, Bytes>> files = new TreeMap<>();
    private final Set<String> damaged = new HashSet<>();
    private long temporaries;
    private final Set<String> unsynced = new TreeSet<>();
    private final Queue<Bytes> cached = EvictingQueue.create(CACHED_PIECES);

    SimBlobFiles(SimDisk disk, Interner<Bytes> interner) {
        this.disk = disk;
        this.interner = interner;
    }

    @Override
    public Map<String, Long> list() {
        names().stream().filter(name -> name.endsWith(".tmp")).forEach(this::delete);
        return new TreeMap<>(Maps.asMap(files.keySet(), this::size));
    }

    @Override
    public long size(String name) {
        NavigableMap<Long, Bytes> pieces = files.get(name);
        return pieces == null
                ? -1
                : pieces.isEmpty()
                        ? 0
                        : pieces.lastKey() + pieces.lastEntry().getValue().size();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Pieces are interned.
    public byte[] read(String name, long offset, int length) throws IOException {
        Bytes piece = piecesOf(name).getOrDefault(offset, Bytes.EMPTY);
        disk.charge(cached.stream().anyMatch(each -> each == piece) ? 0 : piece.size());
        return piece.array();
    }

    @Override
    public void write(String name, long offset, byte[] bytes) throws IOException {
        if (disk.isFull()) {
            throw new IOException("No space left on device");
        }
        disk.charge(bytes.length);
        cached.add(put(name, offset, bytes));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        files.put(to, piecesOf(from));
        damaged.remove(to);
        delete(from);
        unsynced.add(to);
    }

    @Override
    public void sync(String name) throws IOException {
        piecesOf(name);
        unsynced.remove(name);
    }

    @Override
    public void delete(String name) {
        files.remove(name);
        unsynced.remove(name);
        damaged.remove(name);
    }

    List<String> names() {
        return List.copyOf(files.keySet());
    }

    /** As a program or a worker writes a new blob, in its own time. */
    NewBlob create(long size, LongFunction<byte[]> pieceAt) {
        String name = ++temporaries + ".tmp";
        Manifest.Builder manifest = new Manifest.Builder();
        for (long offset = 0; offset < size; offset += Blob.PIECE_BYTES) {
            byte[] piece = pieceAt.apply(offset);
            manifest.write(piece, 0, piece.length);
            put(name, offset, piece);
        }
        return new NewBlob(name, manifest.build());
    }

    /** As a worker finds it, in its own time. */
    boolean isWhole(Blob blob) {
        NavigableMap<Long, Bytes> pieces = files.getOrDefault(blob.digest().hex(), Collections.emptyNavigableMap());
        return !pieces.isEmpty()
                && !damaged.contains(blob.digest().hex())
                && pieces.values().stream().mapToLong(Bytes::size).sum() == blob.size();
    }

    /** Flips one bit of a blob. */
    void damage(String name, RandomGenerator random) {
        NavigableMap<Long, Bytes> pieces = requireNonNull(files.get(name));
        if (!pieces.isEmpty()) {
            long offset = List.copyOf(pieces.keySet()).get(random.nextInt(pieces.size()));
            byte[] bytes = requireNonNull(pieces.get(offset)).array().clone();
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            pieces.put(offset, Bytes.wrap(bytes));
            damaged.add(name);
        }
    }

    /** A file that was not synced may be whole, gone or torn. */
    void losePower(RandomGenerator random) {
        for (String name : List.copyOf(unsynced)) {
            switch (random.nextInt(3)) {
                case 0 -> delete(name);
                case 1 -> damage(name, random);
                default -> {}
            }
        }
        unsynced.clear();
        cached.clear();
    }

    private Bytes put(String name, long offset, byte[] bytes) {
        Bytes piece = bytes.length == Blob.PIECE_BYTES ? interner.intern(Bytes.wrap(bytes)) : Bytes.wrap(bytes);
        files.computeIfAbsent(name, unused -> new TreeMap<>()).put(offset, piece);
        unsynced.add(name);
        return piece;
    }

    private NavigableMap<Long, Bytes> piecesOf(String name) throws IOException {
        NavigableMap<Long, Bytes> pieces = files.get(name);
        if (pieces == null) {
            throw new NoSuchFileException(name);
        }
        return pieces;
    }
}
