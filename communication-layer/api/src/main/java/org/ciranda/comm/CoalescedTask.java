package org.ciranda.comm;

import java.util.concurrent.atomic.AtomicBoolean;

/** Work that many events ask for and one later turn of the loop does. This is where batches come from. */
public final class CoalescedTask {
    private final Loop loop;
    private final Runnable work;
    private final AtomicBoolean requested = new AtomicBoolean();

    public CoalescedTask(Loop loop, Runnable work) {
        this.loop = loop;
        this.work = work;
    }

    /** May be called from any thread. */
    public void request() {
        if (!requested.get() && requested.compareAndSet(false, true)) {
            loop.execute(this::run);
        }
    }

    private void run() {
        requested.set(false);
        work.run();
    }
}
