package org.ciranda.comm;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A timer for one recurring action, of which at most one is ever pending. */
public final class ResettableTimer {
    private final Loop loop;
    private final Runnable action;
    private Loop.@Nullable Timer pending;
    private long due;
    private boolean closed;

    public ResettableTimer(Loop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    /** Fires after the delay, instead of whenever it was going to. */
    public void after(Duration delay) {
        cancel();
        if (!closed) {
            due = loop.nanos() + delay.toNanos();
            pending = loop.schedule(delay, this::fire);
        }
    }

    /** Fires after the delay, or sooner if it was going to. */
    public void within(Duration delay) {
        if (pending == null || due - loop.nanos() > delay.toNanos()) {
            after(delay);
        }
    }

    public boolean isSet() {
        return pending != null;
    }

    public void cancel() {
        if (pending != null) {
            pending.cancel();
            pending = null;
        }
    }

    /** Never fires again, whatever late replies ask of it. */
    public void close() {
        cancel();
        closed = true;
    }

    private void fire() {
        pending = null;
        action.run();
    }
}
