package org.ciranda.sim;

import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Virtual time: a heap of events, run in order of time and then of scheduling. */
public final class Simulation {
    /** Something that is to happen. */
    static final class ScheduledAction implements Comparable<ScheduledAction> {
        private final long time;
        private final long order;
        private @Nullable Runnable action;

        private ScheduledAction(long time, long order, Runnable action) {
            this.time = time;
            this.order = order;
            this.action = action;
        }

        void cancel() {
            action = null;
        }

        @Override
        public int compareTo(ScheduledAction other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    private static final int LEAST_SWEPT = 1024;

    private final long seed;
    private final PriorityQueue<ScheduledAction> heap = new PriorityQueue<>();
    private int sweepAt = LEAST_SWEPT;
    private long now;
    private long scheduled;
    private long trace;

    public Simulation(long seed) {
        this.seed = seed;
    }

    /** Nanoseconds since the start. */
    public long now() {
        return now;
    }

    public Duration elapsed() {
        return Duration.ofNanos(now);
    }

    /** A stream of its own for each name, so that drawing more from one leaves the others as they were. */
    public RandomGenerator random(String stream) {
        return new SplittableRandom(Hashing.murmur3_128()
                .newHasher()
                .putLong(seed)
                .putUnencodedChars(stream)
                .hash()
                .asLong());
    }

    /** A hash of every frame sent so far, and of when. */
    public long trace() {
        return trace;
    }

    public void after(Duration delay, Runnable action) {
        at(now + delay.toNanos(), action);
    }

    public void run(Duration duration) {
        runUntil(() -> false, duration);
    }

    /** Returns whether the condition, which is tested after every event, came true within the limit. */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = now + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (heap.isEmpty() || heap.element().time > end) {
                now = end;
                return false;
            }
            ScheduledAction next = heap.remove();
            if (next.action != null) {
                now = next.time;
                next.action.run();
            }
        }
        return true;
    }

    ScheduledAction at(long time, Runnable action) {
        ScheduledAction scheduledAction = new ScheduledAction(Math.max(now, time), scheduled++, action);
        heap.add(scheduledAction);
        if (heap.size() > sweepAt) {
            // Most time-outs are cancelled long before they are due, and would make the heap deep.
            heap.removeIf(each -> each.action == null);
            sweepAt = LEAST_SWEPT + 2 * heap.size();
        }
        return scheduledAction;
    }

    void record(long fact) {
        trace = Long.rotateLeft((trace ^ fact) * 0x9E3779B97F4A7C15L, 29) + now;
    }
}
