package org.ciranda;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.ciranda.event.JobState;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/** A mapped job's outcomes as they arrive, still encoded: whoever takes them decodes them, on their own thread. */
final class Arrivals extends Line {
    /** What may lie unread while a job is streamed, before it is held back. */
    private static final long UNREAD_BYTES = 2 << 20;

    /** How far the inputs of a durable job, when read lazily, may run ahead of its outcomes. */
    private static final long AHEAD = 1 << 20;

    /** How the job ended. */
    record End(JobState state, String cause, long tasks) {}

    private final boolean own;
    private final Deque<Delivery> unread = new ArrayDeque<>();
    private final Tally tally = new Tally();
    private final PieceFile pieceFile;
    private int unwritten;
    private long unreadBytes;
    private boolean throttled;

    private String waiting = "";
    private @Nullable End end;

    /** @param own whether it was submitted here, rather than attached to */
    Arrivals(Jobs jobs, JobId id, boolean durable, boolean own, ValueCodec codec) {
        super(jobs, id, durable, codec);
        this.own = own;
        this.pieceFile = new PieceFile(jobs.peer());
    }

    @Override
    void read(List<LogEntry> entries) {
        List<AttachmentChunk> pieces = isDurable()
                ? List.of()
                : entries.stream()
                        .filter(LogEntry.Attached.class::isInstance)
                        .map(entry -> ((LogEntry.Attached) entry).chunk())
                        .toList();
        // No page may overtake one whose pieces are being written.
        if (pieces.isEmpty() && unwritten == 0) {
            deliver(entries);
        } else {
            unwritten++;
            pieceFile.write(
                    pieces,
                    () -> {
                        unwritten--;
                        deliver(entries);
                    },
                    e -> {
                        String cause = "its attachments cannot be stored: " + e.getMessage();
                        var unused = cancel(JobState.FAILED, cause);
                        end(JobState.FAILED, cause);
                        readOn();
                    });
        }
    }

    Pieces pieces() {
        return isDurable()
                ? (position, digest) -> jobs.peer()
                        .<AttachmentChunk>ask((read, failed) -> submission().piece(position, read, failed))
                        .bytes()
                        .array()
                : pieceFile;
    }

    private void deliver(List<LogEntry> entries) {
        if (take(entries)) {
            readOn();
        }
        if (Iterables.getLast(entries) instanceof LogEntry.JobEnded last) {
            end(last.status().state(), last.status().note());
        }
    }

    @Override
    public synchronized void waiting(String reason) {
        waiting = reason;
    }

    @Override
    synchronized void ended(JobState state, String cause) {
        end = new End(state, cause, tally.tasks());
        waiting = "";
        notifyAll();
    }

    @Override
    boolean outlivesGrid() {
        return !own || (isDurable() && feeder.isUploaded());
    }

    /** Nobody will read any further. */
    void abandon() {
        if (isOver()) {
            return;
        }
        if (own) {
            throttle(false);
            var unused = cancel(JobState.CANCELLED, "its submitter closed the stream");
        } else {
            end(JobState.FAILED, "its stream was closed; the job itself goes on");
            leave();
        }
    }

    synchronized Progress progress() {
        return tally.progress(waiting);
    }

    synchronized void throttle(boolean on) {
        throttled = on;
    }

    /** Null after the last. */
    synchronized @Nullable Delivery next() {
        SlotRelease.on(this, () -> end != null || !unread.isEmpty());
        Delivery next = unread.poll();
        if (next != null) {
            unreadBytes -= next.weight();
            if (end == null && unreadBytes < UNREAD_BYTES) {
                readOn();
            }
        }
        return next;
    }

    synchronized End awaitEnd() {
        SlotRelease.on(this, () -> end != null);
        return requireNonNull(end);
    }

    synchronized void awaitRoomFor(long index) {
        SlotRelease.on(this, () -> end != null || index - tally.ended() < AHEAD);
    }

    /** Returns whether there is room for more. */
    private synchronized boolean take(List<LogEntry> entries) {
        for (LogEntry entry : entries) {
            tally.count(entry);
            delivery(entry).ifPresent(delivery -> {
                unread.add(delivery);
                unreadBytes += delivery.weight();
            });
        }
        notifyAll();
        return !throttled || unreadBytes < UNREAD_BYTES;
    }
}
