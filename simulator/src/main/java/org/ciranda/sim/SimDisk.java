package org.ciranda.sim;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.MemoryStorage;

/**
 * A machine's disk. Work on it takes a latency, and then time for each byte. The disk can fill, a file can be damaged, and a
 * power failure tears the write that is under way.
 */
public final class SimDisk extends MemoryStorage {
    private static final int BLOCK_BYTES = 512;

    private record Overwritten(long offset, Bytes before) {}

    private static final Interner<Bytes> PIECES = Interners.newWeakInterner();

    private final SimBlobFiles blobs;
    private final Simulation simulation;
    private final RandomGenerator random;
    private final Deque<Runnable> queue = new ArrayDeque<>();

    /** What the work in hand will tell its loop, once its bytes have been moved. */
    private final List<Runnable> completions = new ArrayList<>();

    /** For each file, how to undo what has been overwritten in it since it was last synced. */
    private final Map<String, Overwritten> unsynced = new TreeMap<>();

    private Duration latency = Duration.ofMillis(2);
    private long bytesPerSecond = 200_000_000;
    private long bytesMoved;
    private long bytesRead;
    private boolean busy;
    private boolean full;
    private boolean tearing;

    /** Counts the machine's processes, so that a dead one's work does not go on. */
    private long process;

    SimDisk(Simulation simulation, RandomGenerator random) {
        this.simulation = simulation;
        this.random = random;
        this.blobs = new SimBlobFiles(this, PIECES);
    }

    /** The mean time of one piece of work, before its bytes. By default 2 ms. */
    public void latency(Duration mean) {
        latency = mean;
    }

    /** What it reads or writes in a second. By default 200 MB. */
    public void bandwidth(long perSecond) {
        bytesPerSecond = perSecond;
    }

    /** All that has been read from it so far. */
    public long bytesRead() {
        return bytesRead;
    }

    public boolean isFull() {
        return full;
    }

    public void setFull(boolean value) {
        full = value;
    }

    /** The names of its blobs' files. */
    public List<String> blobNames() {
        return blobs.names();
    }

    /** As {@link #damage}, for one of those. */
    public void damageBlob(String name) {
        blobs.damage(name, random);
    }

    /** Flips one bit somewhere in a file, as a failing disk does, and tells nobody. Does nothing to an empty file. */
    public void damage(String name) {
        try {
            byte[] bytes = super.read(name, 0, (int) size(name));
            if (bytes.length > 0) {
                bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                super.replace(name, bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized byte[] read(String name, long offset, int length) throws IOException {
        bytesMoved += length;
        bytesRead += length;
        return super.read(name, offset, length);
    }

    @Override
    public synchronized void append(String name, long offset, byte[] bytes) throws IOException {
        bytesMoved += bytes.length;
        if (!full && !tearing) {
            super.append(name, offset, bytes);
            unsynced.remove(name);
            return;
        }
        byte[] part = Arrays.copyOf(bytes, random.nextInt(bytes.length + 1));
        if (tearing && part.length > 0 && random.nextBoolean()) {
            // The file's length may reach the disk before all of its blocks do.
            int hole = random.nextInt(part.length);
            Arrays.fill(part, hole, Math.min(part.length, hole + BLOCK_BYTES), (byte) 0);
        }
        super.append(name, offset, part);
        throw new IOException("No space left on device");
    }

    @Override
    public synchronized void replace(String name, byte[] bytes) throws IOException {
        bytesMoved += bytes.length;
        if (full || (tearing && random.nextBoolean())) {
            throw new IOException("No space left on device");
        }
        super.replace(name, bytes);
        unsynced.remove(name);
    }

    @Override
    public synchronized void overwrite(String name, long offset, byte[] bytes) throws IOException {
        unsynced.putIfAbsent(name, new Overwritten(offset, Bytes.wrap(super.read(name, offset, bytes.length))));
        super.overwrite(name, offset, bytes);
    }

    /** Follows {@link #interrupt} when the machine dies too. What was not synced may be lost. */
    void losePower() {
        blobs.losePower(random);
        try {
            for (Map.Entry<String, Overwritten> file : unsynced.entrySet()) {
                if (size(file.getKey()) > 0 && random.nextBoolean()) {
                    super.overwrite(
                            file.getKey(),
                            file.getValue().offset,
                            file.getValue().before.array());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unsynced.clear();
    }

    SimBlobFiles blobs() {
        return blobs;
    }

    /** The work in hand has read or written so many bytes of a blob. */
    void charge(long bytes) {
        bytesMoved += bytes;
    }

    BlockingIo io(Loop loop) {
        return BlockingIo.to(this::enqueue, completion -> completions.add(() -> loop.execute(completion)));
    }

    /** The process dies, with its next piece of work half done and the rest not begun. */
    void interrupt() {
        tearing = true;
        Optional.ofNullable(queue.poll()).ifPresent(Runnable::run);
        tearing = false;
        forgetProcess();
    }

    /** The process ends in order. */
    void drain() {
        while (!queue.isEmpty()) {
            queue.remove().run();
        }
        forgetProcess();
    }

    private void forgetProcess() {
        process++;
        busy = false;
        queue.clear();
        completions.clear();
    }

    private void enqueue(Runnable work) {
        queue.add(work);
        if (!busy) {
            startNext();
        }
    }

    private void startNext() {
        busy = !queue.isEmpty();
        if (busy) {
            after((long) (latency.toNanos() * random.nextDouble(0.5, 1.5)), this::moveBytes);
        }
    }

    private void moveBytes() {
        bytesMoved = 0;
        queue.remove().run();
        after(bytesMoved * 1_000_000_000L / bytesPerSecond, () -> {
            completions.forEach(Runnable::run);
            completions.clear();
            startNext();
        });
    }

    private void after(long nanos, Runnable step) {
        long scheduledBy = process;
        simulation.at(simulation.now() + nanos, () -> {
            if (scheduledBy == process) {
                step.run();
            }
        });
    }
}
