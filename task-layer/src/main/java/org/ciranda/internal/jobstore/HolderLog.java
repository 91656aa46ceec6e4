package org.ciranda.internal.jobstore;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.internal.jobstore.Stored.Line;
import org.ciranda.internal.jobstore.Stored.Promise;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.LogPage;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FileFormat;
import org.jspecify.annotations.Nullable;

/**
 * One holder's copy of a log. In memory it has only where each line lies, and the newest lines. Changes take effect at
 * once and reach the disk in batches: nobody may be told of one before {@link #whenSynced}.
 */
final class HolderLog {
    private static final long CACHE_BYTES = 4 << 20;

    private record Place(long term, LogFile.Span span) {}

    private final LogFile file;
    private final BlockingIo io;
    private final CoalescedTask flush;
    private final List<Place> places = new ArrayList<>();
    private final NavigableMap<Long, List<Peer>> holders = new TreeMap<>();
    private final NavigableMap<Long, Line> cache = new TreeMap<>();
    private final List<byte[]> unwritten = new ArrayList<>();
    private final List<Runnable> waiters = new ArrayList<>();
    private Consumer<IOException> onFailure = e -> {};
    private Promise promise = new Promise(0, Optional.empty());
    private @Nullable JobSpec job;
    private long cachedBytes;
    private long written = FileFormat.HEADER_BYTES;
    private long end = FileFormat.HEADER_BYTES;
    private boolean writing;
    private boolean failed;

    HolderLog(LogFile file, Loop loop, BlockingIo io) {
        this.file = file;
        this.io = io;
        this.flush = new CoalescedTask(loop, this::flush);
    }

    /** Reads the file. Blocks, and comes before all else. */
    HolderLog load() throws IOException {
        end = Math.max(end, file.scan(this::apply));
        written = end;
        return this;
    }

    /** After a failure nothing more is written or confirmed. */
    void onFailure(Consumer<IOException> listener) {
        onFailure = listener;
    }

    /** Empty until the first line has come. */
    Optional<JobSpec> job() {
        return Optional.ofNullable(job);
    }

    Promise promise() {
        return promise;
    }

    long length() {
        return places.size();
    }

    long termAt(long position) {
        return position == 0 ? 0 : place(position).term;
    }

    long lastTerm() {
        return termAt(length());
    }

    boolean has(long position, long term) {
        return position <= length() && termAt(position) == term;
    }

    /** As of the last line that changed them, committed or not. */
    List<Peer> holders() {
        return holders.isEmpty() ? List.of() : holders.lastEntry().getValue();
    }

    long holdersPosition() {
        return holders.isEmpty() ? 0 : holders.lastKey();
    }

    void write(Stored stored) {
        byte[] frame = LogFile.frame(stored);
        apply(stored, new LogFile.Span(end, frame.length));
        end += frame.length;
        unwritten.add(frame);
        flush.request();
        if (stored instanceof Line line) {
            while (!cache.isEmpty() && cache.lastKey() >= line.position()) {
                cachedBytes -= Limits.weigh(cache.pollLastEntry().getValue().entry());
            }
            cache.put(line.position(), line);
            cachedBytes += Limits.weigh(line.entry());
        }
    }

    void whenSynced(Runnable action) {
        waiters.add(action);
        flush.request();
    }

    /** Reads about one batch of the lines from one position to another. */
    void read(long from, long to, Consumer<List<Line>> read, Consumer<IOException> broken) {
        boolean cached = cache.containsKey(from);
        long last = cached || cache.isEmpty() ? to : Math.min(to, cache.firstKey() - 1);
        List<LogFile.Span> spans = new ArrayList<>();
        for (long weight = 0; from + spans.size() <= last && weight < Limits.BATCH_BYTES; ) {
            LogFile.Span span = place(from + spans.size()).span;
            spans.add(span);
            weight += span.length();
        }
        if (cached) {
            read.accept(List.copyOf(cache.subMap(from, from + spans.size()).values()));
            return;
        }
        io.call(
                () -> {
                    List<Line> lines = new ArrayList<>();
                    for (LogFile.Span span : spans) {
                        lines.add(file.read(span));
                    }
                    return lines;
                },
                read,
                broken);
    }

    void readPage(long from, long to, Consumer<LogPage> read, Consumer<String> broken) {
        read(
                from,
                to,
                lines ->
                        read.accept(new LogPage(lines.stream().map(Line::decode).toList(), from + lines.size())),
                e -> broken.accept(String.valueOf(e.getMessage())));
    }

    private void apply(Stored stored, LogFile.Span span) {
        if (stored instanceof Promise newer) {
            promise = newer;
        } else if (stored instanceof Line line) {
            places.subList((int) line.position() - 1, places.size()).clear();
            places.add(new Place(line.term(), span));
            holders.tailMap(line.position()).clear();
            if (!line.holders().isEmpty()) {
                holders.put(line.position(), line.holders());
            }
            if (line.position() == 1) {
                job = ((LogEntry.JobOpened) line.decode()).job();
            }
        }
    }

    private void flush() {
        if (writing || failed) {
            return;
        }
        List<byte[]> frames = List.copyOf(unwritten);
        List<Runnable> served = List.copyOf(waiters);
        unwritten.clear();
        waiters.clear();
        if (frames.isEmpty()) {
            served.forEach(Runnable::run);
            return;
        }
        writing = true;
        long from = written;
        long to = end;
        io.run(
                () -> file.write(from, frames),
                () -> {
                    writing = false;
                    written = to;
                    evict();
                    served.forEach(Runnable::run);
                    flush();
                },
                e -> {
                    failed = true;
                    onFailure.accept(e);
                });
    }

    private void evict() {
        while (cachedBytes > CACHE_BYTES && place(cache.firstKey()).span.offset() < written) {
            cachedBytes -= Limits.weigh(cache.pollFirstEntry().getValue().entry());
        }
    }

    private Place place(long position) {
        return places.get((int) position - 1);
    }
}
