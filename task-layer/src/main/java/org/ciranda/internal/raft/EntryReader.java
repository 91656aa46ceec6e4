package org.ciranda.internal.raft;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.ciranda.internal.raft.LogRecord.Entry;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FrameFile;

/**
 * Reads entries from a log's file, in short pieces of work. It starts at a mark of the index, and passes over the entries
 * that were replaced: an entry counts if it has the term that the log has at its index.
 */
final class EntryReader {

    private static final int MAX_CURSORS = 8;

    private final FrameFile file;
    private final LogIndex index;
    private final BlockingIo io;

    /** Where the latest reads ended, by the entry that comes next. A long log's marks are far apart. */
    private final Map<Long, Long> cursors = new LinkedHashMap<>();

    EntryReader(FrameFile file, LogIndex index, BlockingIo io) {
        this.file = file;
        this.index = index;
        this.io = io;
    }

    /** Reads one or more of some entries that all lie before the offset {@code written}, as the log has them now. */
    void read(long from, long to, long written, Consumer<List<Entry>> read, Consumer<IOException> failed) {
        long start = Math.max(index.offsetBefore(from), requireNonNullElse(cursors.remove(from), 0L));
        new Read(from, to, Math.min(written, index.offsetAfter(to)), read, failed).goOnFrom(start);
    }

    private final class Read {

        private final long from;
        private final long to;
        private final long limit;
        private final NavigableMap<Long, Long> terms;
        private final Consumer<List<Entry>> read;
        private final Consumer<IOException> failed;
        private final List<Entry> entries = new ArrayList<>();
        private long entriesEnd;

        Read(long from, long to, long limit, Consumer<List<Entry>> read, Consumer<IOException> failed) {
            this.from = from;
            this.to = to;
            this.limit = limit;
            this.terms = index.terms(from, to);
            this.read = read;
            this.failed = failed;
        }

        void goOnFrom(long offset) {
            io.call(() -> file.readSome(offset, limit, this::visit), this::reached, failed);
        }

        private void visit(byte[] body, FrameFile.Span span) {
            long next = from + entries.size();
            if (next <= to
                    && LogRecord.decode(body) instanceof Entry entry
                    && entry.index() == next
                    && entry.term() == terms.floorEntry(next).getValue()) {
                entries.add(entry);
                entriesEnd = span.offset() + span.length();
            }
        }

        private void reached(long offset) {
            if (entries.isEmpty()) {
                goOnFrom(offset);
                return;
            }
            cursors.put(from + entries.size(), entriesEnd);
            if (cursors.size() > MAX_CURSORS) {
                cursors.remove(cursors.keySet().iterator().next());
            }
            read.accept(entries);
        }
    }
}
