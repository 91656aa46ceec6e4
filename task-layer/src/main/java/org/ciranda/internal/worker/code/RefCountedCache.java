package org.ciranda.internal.worker.code;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares values that are costly to create among their users, and keeps an unused value briefly for reuse. Thread-safe.
 */
public final class RefCountedCache<K, V> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RefCountedCache.class);
    private static final Duration UNUSED_TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_UNUSED = 4;

    /** Creates and destroys the values. */
    public interface Lifecycle<K, V> {
        V create(K key) throws IOException;

        void destroy(K key, V value) throws IOException;
    }

    private final class Entry {
        final V value;
        int users;
        long releases;

        Entry(V value) {
            this.value = value;
        }
    }

    private final Lifecycle<K, V> lifecycle;
    private final ScheduledExecutorService timer;
    private final Map<K, Entry> entries = new LinkedHashMap<>();

    public RefCountedCache(Lifecycle<K, V> lifecycle, ScheduledExecutorService timer) {
        this.lifecycle = lifecycle;
        this.timer = timer;
    }

    public synchronized V acquire(K key) throws IOException {
        Entry entry = entries.get(key);
        if (entry == null) {
            entry = new Entry(lifecycle.create(key));
            entries.put(key, entry);
        }
        entry.users++;
        return entry.value;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It logs its own failure.
    public synchronized void release(K key) {
        Entry entry = entries.get(key);
        if (entry == null || --entry.users > 0) {
            return;
        }
        long release = ++entry.releases;
        List<K> unused = entries.entrySet().stream()
                .filter(each -> each.getValue().users == 0)
                .map(Map.Entry::getKey)
                .toList();
        if (unused.size() > MAX_UNUSED) {
            destroy(unused.get(0));
        }
        if (!timer.isShutdown()) {
            timer.schedule(() -> expire(key, release), UNUSED_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public synchronized void close() {
        List.copyOf(entries.keySet()).forEach(this::destroy);
    }

    private synchronized void expire(K key, long release) {
        Entry entry = entries.get(key);
        if (entry != null && entry.users == 0 && entry.releases == release) {
            destroy(key);
        }
    }

    private void destroy(K key) {
        try {
            lifecycle.destroy(key, requireNonNull(entries.remove(key)).value);
        } catch (IOException e) {
            LOG.warn("Could not clear a job's code away: {}", e.getMessage());
        }
    }
}
