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
 * Things that are costly to make, shared by those who need them at the same time, and kept a little longer in case
 * they are needed again. Thread-safe.
 */
public final class RefCountedCache<K, V> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RefCountedCache.class);
    private static final Duration LINGER = Duration.ofSeconds(20);
    private static final int MOST_UNUSED = 4;

    /** Makes and ends the things. */
    public interface Lifecycle<K, V> {
        V make(K key) throws IOException;

        void end(K key, V value) throws IOException;
    }

    private final class Use {
        final V value;
        int users;
        long releases;

        Use(V value) {
            this.value = value;
        }
    }

    private final Lifecycle<K, V> lifecycle;
    private final ScheduledExecutorService timer;
    private final Map<K, Use> uses = new LinkedHashMap<>();

    public RefCountedCache(Lifecycle<K, V> lifecycle, ScheduledExecutorService timer) {
        this.lifecycle = lifecycle;
        this.timer = timer;
    }

    public synchronized V acquire(K key) throws IOException {
        Use use = uses.get(key);
        if (use == null) {
            use = new Use(lifecycle.make(key));
            uses.put(key, use);
        }
        use.users++;
        return use.value;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It logs its own failure.
    public synchronized void release(K key) {
        Use use = uses.get(key);
        if (use == null || --use.users > 0) {
            return;
        }
        long release = ++use.releases;
        List<K> unused = uses.entrySet().stream()
                .filter(each -> each.getValue().users == 0)
                .map(Map.Entry::getKey)
                .toList();
        if (unused.size() > MOST_UNUSED) {
            end(unused.get(0));
        }
        if (!timer.isShutdown()) {
            timer.schedule(() -> expire(key, release), LINGER.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public synchronized void close() {
        List.copyOf(uses.keySet()).forEach(this::end);
    }

    private synchronized void expire(K key, long release) {
        Use use = uses.get(key);
        if (use != null && use.users == 0 && use.releases == release) {
            end(key);
        }
    }

    private void end(K key) {
        try {
            lifecycle.end(key, requireNonNull(uses.remove(key)).value);
        } catch (IOException e) {
            LOG.warn("Could not clear a job's code away: {}", e.getMessage());
        }
    }
}
