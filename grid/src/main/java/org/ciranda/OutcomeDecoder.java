package org.ciranda;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.ciranda.comm.Bytes;
import org.ciranda.event.JobState;
import org.ciranda.internal.client.JobHandle;
import org.ciranda.internal.client.OutcomeBatch;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.RefId;
import org.jspecify.annotations.Nullable;

/** Turns a job's encoded outcomes into the user's values, on the thread that takes them. Large ones are fetched only then. */
final class OutcomeDecoder {
    private final JobLauncher launcher;
    private final ValueCodec codec;
    private final @Nullable OutputPrinter printer;
    private final CompletableFuture<JobHandle> job = new CompletableFuture<>();

    /** @param printer has printed all of a task's output by the time that its outcome is decoded */
    OutcomeDecoder(JobLauncher launcher, ValueCodec codec, @Nullable OutputPrinter printer) {
        this.launcher = launcher;
        this.codec = codec;
        this.printer = printer;
    }

    /** What to throw for a job that was cancelled, or failed as a whole. */
    static RuntimeException exception(JobStatus end) {
        return end.state() == JobState.CANCELLED
                ? new CancellationException("Job " + end.id() + " was cancelled: " + end.note())
                : new GridException("Job " + end.id() + " failed: " + end.note());
    }

    /** Names the job, which is started after its decoder is made. */
    void started(JobHandle handle) {
        job.complete(handle);
        if (!handle.isDurable()) {
            launcher.freeOutputsWith(this, handle);
        }
    }

    <R extends @Nullable Object> Outcome<R> decode(OutcomeBatch batch, int place) {
        LogEntry.TaskOutcome outcome = batch.outcomes().get(place);
        String text = batch.printed().isEmpty() ? "" : batch.printed().getOrDefault(outcome.task(), "");
        flushOutput();
        Bytes value = batch.values().get(place);
        if (!Envelope.isOne(value)) {
            return Outcome.decode(outcome, value, text, codec, batch);
        }
        Envelope envelope = Envelope.of(value);
        if (place == 0) {
            prefetch(batch.values().subList(1, batch.values().size()));
        }
        try {
            fetch(envelope.content(), envelope.refs());
            return Outcome.decode(outcome, value, text, codec.withStore(store()), batch);
        } catch (IOException e) {
            return Outcome.unreadable(outcome, text, batch, e);
        } finally {
            launcher.values().release(envelope.content(), envelope.refs());
            taken(outcome.task(), value, envelope);
        }
    }

    void flushOutput() {
        if (printer != null) {
            printer.flush();
        }
    }

    /** The whole attachment is fetched first, and stays on this machine's disk until the stream is closed. */
    InputStream open(Attachment attachment) throws IOException {
        List<Blob> blobs = attachment.blobs();
        Runnable release = () -> launcher.values().release(blobs, List.of());
        try {
            fetch(blobs, List.of());
            return new FilterInputStream(store().read(blobs).openStream()) {
                private boolean closed;

                @Override
                public void close() throws IOException {
                    super.close();
                    if (!closed) {
                        closed = true;
                        release.run();
                    }
                }
            };
        } catch (IOException e) {
            release.run();
            throw new IOException("the job does not have this attachment: " + e.getMessage(), e);
        }
    }

    private void fetch(List<Blob> blobs, List<RefId> refs) throws IOException {
        ProgramValues.await(start(blobs, refs));
    }

    private CompletableFuture<Boolean> start(List<Blob> blobs, List<RefId> refs) {
        JobHandle handle = job.join();
        return launcher.peer().start((done, failed) -> handle.fetch(blobs, refs, () -> done.accept(true), failed));
    }

    private ProgramValues store() {
        return launcher.values().fetchingWith(blob -> {
            try {
                fetch(List.of(blob), List.of());
            } finally {
                launcher.values().release(List.of(blob), List.of());
            }
        });
    }

    /** The rest of a batch comes while its first value is decoded. Each then stays cached for its turn. */
    private void prefetch(List<Bytes> values) {
        List<Blob> blobs = values.stream()
                .filter(Envelope::isOne)
                .flatMap(value -> Envelope.of(value).content().stream())
                .toList();
        if (!blobs.isEmpty()) {
            JobHandle handle = job.join();
            launcher.loop().execute(() -> handle.prefetch(blobs));
        }
    }

    /** A transient job keeps a result's blobs on this node until it is taken, and its attachments for as long as they can be asked for. */
    private void taken(long task, Bytes value, Envelope envelope) {
        JobHandle handle = job.join();
        if (!handle.isDurable() && envelope.files().isEmpty()) {
            launcher.loop()
                    .execute(() -> launcher.peer()
                            .client()
                            .transientJobs()
                            .taken(handle.id(), new BlobOwner.Output(task, value.hashCode())));
        }
    }
}
