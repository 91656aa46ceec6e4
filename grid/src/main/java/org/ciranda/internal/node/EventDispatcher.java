package org.ciranda.internal.node;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ciranda.event.Event;
import org.ciranda.event.GridListener;
import org.ciranda.internal.events.EventSink;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes events and hands them to the listeners, on a thread of its own. */
final class EventDispatcher implements EventSink {
    private static final Logger LOG = LoggerFactory.getLogger(EventDispatcher.class);

    /** Past this, jobs submitted here wait for the listeners. */
    private static final long BEHIND_BYTES = 8 << 20;

    /** Past this, events are lost: other people's jobs do not wait for a listener on their keeper. */
    private static final long MAX_BYTES = 64 << 20;

    private final List<GridListener> listeners;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("events"));
    private final AtomicLong bytes = new AtomicLong();
    private volatile @Nullable Thread listenerThread;
    private boolean dropping;

    EventDispatcher(List<GridListener> listeners) {
        this.listeners = List.copyOf(listeners);
    }

    @Override
    public boolean isListening() {
        return !listeners.isEmpty();
    }

    @Override
    public boolean isBehind() {
        return bytes.get() > BEHIND_BYTES;
    }

    @Override
    public void publish(long weight, Supplier<List<Event>> source) {
        if (!isListening() || thread.isShutdown()) {
            return;
        }
        boolean full = bytes.get() > MAX_BYTES;
        if (full && !dropping) {
            LOG.warn("A listener is too slow, and misses events");
        }
        dropping = full || (dropping && isBehind());
        if (!full) {
            bytes.addAndGet(weight);
            thread.execute(() -> {
                List<Event> events = Collections.unmodifiableList(source.get());
                if (!events.isEmpty()) {
                    callListeners(listener -> listener.onEvents(events));
                }
                bytes.addAndGet(-weight);
            });
        }
    }

    /** Waits for the listeners to have had everything. */
    void close() {
        if (isListening()) {
            thread.execute(() -> callListeners(GridListener::onClose));
        }
        // A listener may itself close the grid, and cannot wait for itself.
        Threads.shutDown(thread, Thread.currentThread() == listenerThread ? Duration.ZERO : Duration.ofMinutes(1));
    }

    private void callListeners(Consumer<GridListener> call) {
        listenerThread = Thread.currentThread();
        for (GridListener listener : listeners) {
            try {
                call.accept(listener);
            } catch (RuntimeException | Error e) {
                LOG.warn("A listener threw", e);
            }
        }
    }
}
