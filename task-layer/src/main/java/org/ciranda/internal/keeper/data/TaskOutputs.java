package org.ciranda.internal.keeper.data;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;
import org.ciranda.internal.graph.TaskGraph;
import org.ciranda.internal.graph.Vertex;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.FetchFailure;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;

/** The large results and checkpoints of a job's open tasks. Each is made safe before it counts, and freed once it is of no use. */
final class TaskOutputs {
    /** A value at the end of so long a chain of tasks is copied to the holders, so that the chain can be forgotten. */
    private static final int MAX_LINEAGE_DEPTH = 32;

    private final DataHost host;
    private final JobSpec job;
    private final TaskGraph graph;
    private final GraphValues values;
    private final Retention retention;
    private final SetMultimap<Long, BlobOwner> retained = LinkedHashMultimap.create();
    private final SetMultimap<Long, Peer> makers = LinkedHashMultimap.create();

    TaskOutputs(DataHost host, TaskGraph graph, GraphValues values, Retention retention) {
        this.host = host;
        this.job = host.job();
        this.graph = graph;
        this.values = values;
        this.retention = retention;
        for (BlobOwner owner : retention.owners()) {
            if (owner instanceof BlobOwner.Checkpoint checkpoint) {
                retained.put(checkpoint.task(), owner);
            }
        }
    }

    /** @param isOpen whether the task has no outcome yet */
    void secureResult(
            Peer node, long task, AttemptResult result, BooleanSupplier isOpen, Consumer<Optional<FetchFailure>> done) {
        boolean keptByMaker = job.keepsAtMaker(node.site(), result);
        if (!isOpen.getAsBoolean()) {
            if (keptByMaker && !values.isMadeBy(node, task)) {
                values.free(node, task);
            }
            done.accept(Optional.empty());
            return;
        }
        BlobOwner.Needs needs = BlobOwner.Needs.of(
                new BlobOwner.Output(task, result.value().hashCode()), List.of(result.value()), job.id());
        if (keptByMaker) {
            makers.put(task, node);
        }
        secure(
                node,
                task,
                keptByMaker && depthOf(task) <= MAX_LINEAGE_DEPTH
                        ? new BlobOwner.Needs(needs.owner(), List.of(), needs.refs())
                        : needs,
                isOpen,
                done);
    }

    /** @param stored logs the checkpoint, and returns whether it did. Then the task's earlier ones are freed */
    void secureCheckpoint(
            Peer node,
            long task,
            Bytes state,
            BooleanSupplier isOpen,
            BooleanSupplier stored,
            Consumer<FetchFailure> failed) {
        BlobOwner owner = new BlobOwner.Checkpoint(task, state.hashCode());
        secure(
                node,
                task,
                BlobOwner.Needs.of(owner, List.of(state), job.id()),
                isOpen,
                failure -> failure.ifPresentOrElse(failed, () -> {
                    if (!stored.getAsBoolean()) {
                        return;
                    }
                    for (BlobOwner earlier : List.copyOf(retained.get(task))) {
                        if (earlier instanceof BlobOwner.Checkpoint && !earlier.equals(owner)) {
                            retained.remove(task, earlier);
                            retention.release(earlier);
                        }
                    }
                }));
    }

    /** The nodes that have made a result of an open task, and keep it. */
    List<Peer> makers() {
        return makers.values().stream().distinct().toList();
    }

    /** Called before a task's outcome is logged. */
    void ended(long task, Bytes value, Optional<Peer> ranOn) {
        if (retained.isEmpty() && makers.isEmpty()) {
            return;
        }
        BlobOwner outcome = new BlobOwner.Output(task, value.hashCode());
        retained.removeAll(task).stream()
                .filter(owner -> !owner.equals(outcome))
                .forEach(retention::release);
        int depth = depthOf(task);
        for (Peer maker : makers.removeAll(task)) {
            if (ranOn.equals(Optional.of(maker)) && depth <= MAX_LINEAGE_DEPTH) {
                LogEntry.ValueMade made = new LogEntry.ValueMade(task, maker, depth);
                host.append(made);
                graph.apply(made);
            } else {
                values.free(maker, task);
            }
        }
    }

    private void secure(
            Peer node,
            long task,
            BlobOwner.Needs needs,
            BooleanSupplier isOpen,
            Consumer<Optional<FetchFailure>> done) {
        retention.retain(List.of(needs), List.of(node), failure -> {
            if (failure.isEmpty() && !needs.isEmpty() && isOpen.getAsBoolean()) {
                retained.put(task, needs.owner());
            }
            done.accept(failure);
        });
    }

    private int depthOf(long task) {
        return 1
                + graph.ofTask(task).stream()
                        .flatMap(vertex -> Envelope.refsOf(vertex.input()).stream())
                        .filter(ref -> ref.job().equals(job.id()))
                        .flatMap(ref -> graph.find(ref.key()).stream())
                        .mapToInt(Vertex::depth)
                        .max()
                        .orElse(0);
    }
}
