package org.ciranda.sim;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.client.GridClient;
import org.ciranda.internal.client.JobHandle;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.RefId;

/** What a simulated user's program does with blobs and refs. Like a real one, it dies with its process. */
final class SimProgram {
    private final SimLoop loop;
    private final GridClient client;
    private final SimValues values;

    SimProgram(SimPeer peer) {
        this.loop = peer.loop();
        this.client = peer.client();
        this.values = peer.values();
    }

    void encode(SimTask task, Consumer<Bytes> encoded) {
        encode(task.toPlainValue(), task.data().inputBytes(), task.data().refs(), encoded);
    }

    void encode(Bytes plain, long blobBytes, List<RefId> refs, Consumer<Bytes> encoded) {
        loop.execute(() -> {
            client.values().retain(List.of(), refs);
            values.encode(plain, blobBytes, refs, client.values()::adopt, encoded, reason -> {
                throw new IllegalStateException(reason);
            });
        });
    }

    void release(Bytes value) {
        loop.execute(() -> client.values().release(value));
    }

    void retain(RefId ref) {
        loop.execute(() -> client.values().retain(List.of(), List.of(ref)));
    }

    void close(RefId ref) {
        loop.execute(() -> client.values().release(List.of(), List.of(ref)));
    }

    void freeOutputs(JobId transientJob) {
        loop.execute(() -> client.transientJobs().freeOutputs(transientJob));
    }

    /** Gives the plain value; or nothing, if its blobs cannot be had. */
    void readResult(JobHandle job, long task, Bytes value, Consumer<Bytes> read) {
        List<Blob> blobs = Envelope.blobsOf(value);
        Consumer<Bytes> done = plain -> {
            client.values().release(blobs, List.of());
            if (!job.isDurable()) {
                client.transientJobs().taken(job.id(), new BlobOwner.Output(task, value.hashCode()));
            }
            loop.execute(() -> read.accept(plain));
        };
        loop.execute(() -> job.fetch(
                blobs,
                List.of(),
                () -> values.unreadable(value)
                        .ifPresentOrElse(
                                damaged -> {
                                    client.values().doubt(damaged);
                                    client.values().release(blobs, List.of());
                                    readResult(job, task, value, read);
                                },
                                () -> done.accept(Envelope.of(value).tail())),
                reason -> {
                    if (reason.contains("No space left on device")) {
                        // The user is told that its own disk is full, makes room, and reads again.
                        client.values().release(blobs, List.of());
                        loop.schedule(Duration.ofSeconds(1), () -> readResult(job, task, value, read));
                    } else {
                        done.accept(Bytes.EMPTY);
                    }
                }));
    }

    /** Gives the number that a ref stands for, with those of the refs inside its value. */
    void read(RefId ref, LongConsumer number, Consumer<String> failed) {
        loop.execute(() -> client.values().fetch(ref, value -> {
            Optional<Blob> damaged = values.unreadable(value.value());
            Consumer<Runnable> done = then -> {
                client.values().release(value.value());
                loop.execute(then);
            };
            if (!value.error().isEmpty()) {
                done.accept(() -> failed.accept(value.error()));
            } else if (damaged.isPresent()) {
                client.values().doubt(damaged.get());
                done.accept(() -> read(ref, number, failed));
            } else if (Envelope.refsOf(value.value()).isEmpty()) {
                done.accept(() -> number.accept(SimTask.decode(value.value())));
            } else {
                read(
                        Envelope.refsOf(value.value()).get(0),
                        inner -> done.accept(
                                () -> number.accept((inner + SimTask.decode(value.value())) & SimTask.NUMBER_MASK)),
                        error -> done.accept(() -> failed.accept(error)));
            }
        }));
    }
}
