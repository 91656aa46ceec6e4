package org.ciranda.sim;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.DataMessages.SpawnedTask;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;
import org.ciranda.internal.worker.TaskServices.AdoptBlob;
import org.ciranda.internal.worker.TaskServices.FetchBlob;
import org.ciranda.internal.worker.TaskServices.FetchRef;
import org.ciranda.internal.worker.TaskServices.Spawn;
import org.ciranda.internal.worker.TaskServices.TaskReply;
import org.ciranda.internal.worker.TaskServices.TaskRequest;

/** What one simulated attempt does about blobs and refs. It asks its node for the same things that a real worker would. */
final class SimTaskData {
    private final SimValues values;
    private final JobId job;
    private final Attempt attempt;
    private final BiConsumer<TaskRequest, Consumer<TaskReply>> node;
    private final BiConsumer<EndReason, String> failed;

    SimTaskData(
            SimValues values,
            JobId job,
            Attempt attempt,
            BiConsumer<TaskRequest, Consumer<TaskReply>> node,
            BiConsumer<EndReason, String> failed) {
        this.values = values;
        this.job = job;
        this.attempt = attempt;
        this.node = node;
        this.failed = failed;
    }

    /** Reads the input, the checkpoint and the refs, and gives the sum of the refs' numbers. */
    void readInputs(SimTask task, LongConsumer sum) {
        read(
                attempt.input(),
                () -> read(attempt.checkpoint(), () -> sum(task.data().refs().iterator(), 0, sum)));
    }

    /** Spawns the task's children, and gives its result. */
    void finish(SimTask task, long inputs, Consumer<Bytes> result) {
        List<SimTask> children = task.children();
        if (children.isEmpty()) {
            encode(SimTask.encode((task.own() + inputs) & SimTask.NUMBER_MASK), task, List.of(), result);
        } else if (attempt.kind() == Attempt.Kind.GUEST) {
            failed.accept(EndReason.UNFIT, "only a node that the job trusts can spawn tasks");
        } else {
            List<SpawnedTask> spawned = IntStream.range(0, children.size())
                    .mapToObj(i -> SpawnedTask.by(
                            attempt,
                            i,
                            new Envelope(
                                            List.of(),
                                            children.get(i).toPlainValue(),
                                            List.of(),
                                            List.of(),
                                            task.data().refs(),
                                            false)
                                    .toBytes()))
                    .toList();
            List<RefId> refs =
                    spawned.stream().map(child -> new RefId(job, child.key())).toList();
            ask(
                    new Spawn(spawned),
                    done -> sum(
                            refs.subList(0, 1).iterator(),
                            task.own() + inputs,
                            number -> encode(
                                    SimTask.encode(number & SimTask.NUMBER_MASK), task, refs.subList(1, 2), result)));
        }
    }

    void encode(Bytes plain, SimTask task, List<RefId> refs, Consumer<Bytes> encoded) {
        values.encode(
                plain,
                task.data().resultBytes(),
                refs,
                (blob, done, unused) -> node.accept(new AdoptBlob(attempt.id().key(), blob), reply -> {
                    if (reply.error().isEmpty()) {
                        done.run();
                    } else {
                        failed.accept(EndReason.UNSENDABLE, reply.error());
                    }
                }),
                encoded,
                reason -> {});
    }

    private void sum(Iterator<RefId> refs, long soFar, LongConsumer sum) {
        if (!refs.hasNext()) {
            sum.accept(soFar);
            return;
        }
        ask(new FetchRef(refs.next(), Optional.of(attempt.id().key())), reply -> {
            RefValue value = reply.value().orElseThrow();
            if (value.error().isEmpty()) {
                read(
                        value.value(),
                        () -> sum(
                                Envelope.refsOf(value.value()).iterator(),
                                soFar + SimTask.decode(value.value()),
                                inner -> sum(refs, inner, sum)));
            } else {
                failed.accept(EndReason.THREW, value.error());
            }
        });
    }

    private void read(Bytes value, Runnable whole) {
        values.unreadable(value)
                .ifPresentOrElse(blob -> ask(new FetchBlob(blob), fetched -> read(value, whole)), whole);
    }

    private void ask(TaskRequest request, Consumer<TaskReply> answered) {
        node.accept(request, reply -> {
            if (reply.error().isEmpty()) {
                answered.accept(reply);
            } else {
                failed.accept(EndReason.THREW, reply.error());
            }
        });
    }
}
