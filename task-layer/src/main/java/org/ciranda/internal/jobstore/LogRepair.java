package org.ciranda.internal.jobstore;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.raft.LogRecord;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FrameFile;

/** Replaces a damaged log of an ended job by a copy from the other holders, which it asks in turn. */
final class LogRepair {

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Asks for a batch of the entries of a log that ends with the entry at {@code position}, of that term. */
    @Tag(130)
    record CopyEntries(JobId job, long position, long term, long from) implements Request<Entries> {}

    record Entries(List<LogRecord.Entry> entries) {}

    private final Messenger messenger;
    private final JobLogFiles files;
    private final JobId job;
    private final JobEnd end;
    private final Deque<Peer> sources;
    private final BooleanSupplier wanted;
    private Consumer<Boolean> finished = whole -> {};
    private long next = 1;
    private long offset = FrameFile.START;

    /** @param wanted turns false if the log is deleted meanwhile */
    LogRepair(
            Messenger messenger, JobLogFiles files, JobId job, JobEnd end, List<Peer> sources, BooleanSupplier wanted) {
        this.messenger = messenger;
        this.files = files;
        this.job = job;
        this.end = end;
        this.sources = new ArrayDeque<>(sources);
        this.wanted = wanted;
    }

    /** @param done is told whether the log is whole again */
    void start(Consumer<Boolean> done) {
        finished = done;
        // If its end is ever lost, the job counts as running again, and its term must not be behind its entries.
        write(List.of(
                new LogRecord.HardState(end.term(), Optional.of(messenger.self().id()), 0, 0, true)));
    }

    private void goOn() {
        if (!wanted.getAsBoolean() || sources.isEmpty()) {
            giveUp();
        } else if (next > end.position()) {
            finish(() -> files.replaceByCopy(job), true);
        } else {
            messenger.ask(
                    sources.element(),
                    new CopyEntries(job, end.position(), end.term(), next),
                    TIMEOUT,
                    reply -> {
                        next += reply.entries.size();
                        write(reply.entries);
                    },
                    failure -> {
                        sources.remove();
                        goOn();
                    });
        }
    }

    private void write(List<? extends LogRecord> records) {

        List<byte[]> frames = records.stream().map(LogRecord::toFrame).toList();
        long at = offset;
        offset += frames.stream().mapToLong(frame -> frame.length).sum();
        files.services().io().run(() -> files.copy(job).write(at, frames), this::goOn, e -> giveUp());
    }

    private void giveUp() {
        finish(() -> files.deleteCopy(job), false);
    }

    private void finish(BlockingIo.Action lastStep, boolean whole) {
        files.services().io().run(lastStep, () -> finished.accept(whole), e -> finished.accept(false));
    }
}
