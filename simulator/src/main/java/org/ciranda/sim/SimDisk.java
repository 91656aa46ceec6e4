package org.ciranda.sim;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Loop;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.MemoryStorage;

/** A machine's disk. Work takes time, the disk can fill, and a power failure tears the write that is under way. */
public final class SimDisk extends MemoryStorage {
    private final Simulation simulation;
    private final RandomGenerator random;
    private final Deque<Runnable> queue = new ArrayDeque<>();
    private Duration latency = Duration.ofMillis(2);
    private boolean full;
    private boolean tearing;
    private long life;

    SimDisk(Simulation simulation, RandomGenerator random) {
        this.simulation = simulation;
        this.random = random;
    }

    /** The mean time of one piece of work. */
    public void latency(Duration mean) {
        latency = mean;
    }

    public boolean isFull() {
        return full;
    }

    public void setFull(boolean value) {
        full = value;
    }

    @Override
    public synchronized void append(String name, long offset, byte[] bytes) throws IOException {
        if (!full && !tearing) {
            super.append(name, offset, bytes);
            return;
        }
        byte[] part = Arrays.copyOf(bytes, random.nextInt(bytes.length + 1));
        if (tearing && part.length > 0 && random.nextBoolean()) {
            // The file's length may reach the disk before all of its blocks do.
            int hole = random.nextInt(part.length);
            Arrays.fill(part, hole, Math.min(part.length, hole + 512), (byte) 0);
        }
        super.append(name, offset, part);
        throw new IOException("No space left on device");
    }

    @Override
    public synchronized void replace(String name, byte[] bytes) throws IOException {
        if (full || (tearing && random.nextBoolean())) {
            throw new IOException("No space left on device");
        }
        super.replace(name, bytes);
    }

    BlockingIo offload(Loop loop) {
        return BlockingIo.to(this::enqueue, loop);
    }

    /** The process dies, with its first piece of work half done and the rest not begun. */
    void interrupt() {
        life++;
        tearing = true;
        Optional.ofNullable(queue.poll()).ifPresent(Runnable::run);
        tearing = false;
        queue.clear();
    }

    /** The process ends in order. */
    void drain() {
        life++;
        while (!queue.isEmpty()) {
            queue.remove().run();
        }
    }

    private void enqueue(Runnable work) {
        queue.add(work);
        if (queue.size() == 1) {
            scheduleNext();
        }
    }

    private void scheduleNext() {
        long scheduledIn = life;
        simulation.at(simulation.now() + (long) (latency.toNanos() * random.nextDouble(0.5, 1.5)), () -> {
            if (scheduledIn == life) {
                queue.remove().run();
                if (!queue.isEmpty()) {
                    scheduleNext();
                }
            }
        });
    }
}
