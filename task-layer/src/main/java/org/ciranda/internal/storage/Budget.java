package org.ciranda.internal.storage;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** How many bytes of something a node may use, and how many it does use. Those who share it keep to it. Thread-safe. */
public final class Budget {
    private final long limit;
    private final AtomicLong used = new AtomicLong();
    private final AtomicLong cached = new AtomicLong();
    private final List<LongConsumer> reclaimers = new CopyOnWriteArrayList<>();

    public Budget(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    /** Without what is only cached. */
    public long used() {
        return used.get();
    }

    public boolean hasRoomFor(long bytes) {
        return bytes <= limit - used();
    }

    /** As {@link #hasRoomFor}. If there is no room, what can be deleted early is, so a later call may find some. */
    public boolean requestRoomFor(long bytes) {
        boolean room = hasRoomFor(bytes);
        if (!room && bytes <= limit) {
            reclaimers.forEach(reclaimer -> reclaimer.accept(bytes));
        }
        return room;
    }

    /** The listener is given the bytes of each request that found no room, on the thread that made it. */
    public void onShortage(LongConsumer listener) {
        reclaimers.add(listener);
    }

    /** Counts bytes whether or not there is room. A negative number gives them back. */
    public void use(long bytes) {
        used.addAndGet(bytes);
    }

    /** Counts bytes that their owner deletes when others need the room. A negative number gives them back. */
    public void cache(long bytes) {
        cached.addAndGet(bytes);
    }

    /** Whether something that is cached has to go. */
    public boolean isCacheTooLarge() {
        return cached.get() > 0 && !hasRoomFor(cached.get());
    }
}
