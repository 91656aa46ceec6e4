package org.ciranda.internal.graph;

import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.Envelope;

/**
 * What a ref of a graph stands for now. This record is stored.
 *
 * @param task the index of the latest task for this key. A lost value is computed again by a new one
 * @param parent the key of the task that spawned it
 * @param input empty once the task will never run again
 * @param maker present if the value's blobs are not on the holders, but only on the node that made them
 * @param depth how many tasks in a row would have to run again, if every value with a maker were lost
 */
public record Vertex(
        long key,
        long task,
        Optional<Long> parent,
        boolean isRerun,
        Bytes input,
        Optional<Peer> maker,
        int depth,
        Optional<Result> result) {
    /** What a vertex takes of the heap besides its values. */
    private static final int OVERHEAD = 500;

    /**
     * @param error empty if the task gave a result
     * @param guest whether the value came from a site that the job does not trust
     * @param freed whether its blobs are gone, so that it must be computed again if it is needed
     */
    public record Result(Bytes value, String error, boolean guest, boolean freed) {}

    public boolean isFinished() {
        return result.isPresent();
    }

    /** Whether other tasks may be waiting for it in their slots or queues. */
    public boolean isUrgent() {
        return key < 0 || isRerun;
    }

    public boolean isFreed() {
        return result.filter(Result::freed).isPresent();
    }

    public Bytes value() {
        return result.map(Result::value).orElse(Bytes.EMPTY);
    }

    long weight() {
        return (long) OVERHEAD
                + input.size()
                + value().size()
                + result.map(each -> each.error.length()).orElse(0);
    }

    Vertex madeOn(Peer node, int newDepth) {
        return new Vertex(key, task, parent, isRerun, input, Optional.of(node), newDepth, result);
    }

    Vertex finished(Result outcome) {
        boolean recomputable = maker.isPresent()
                && outcome.error.isEmpty()
                && !Envelope.blobsOf(outcome.value).isEmpty();
        return recomputable
                ? new Vertex(key, task, parent, isRerun, input, maker, depth, Optional.of(outcome))
                : new Vertex(key, task, parent, isRerun, Bytes.EMPTY, Optional.empty(), 0, Optional.of(outcome));
    }

    Vertex freed() {
        return new Vertex(
                key,
                task,
                parent,
                isRerun,
                input,
                maker,
                depth,
                result.map(old -> new Result(old.value, old.error, old.guest, true)));
    }
}
