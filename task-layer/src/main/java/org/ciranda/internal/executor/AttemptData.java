package org.ciranda.internal.executor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.blob.BlobService;
import org.ciranda.internal.data.KeeperCalls;
import org.ciranda.internal.data.ValueFetch;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.RefId;

/**
 * What one attempt needs on its node, from before it starts until it ends: the blobs of its input and checkpoint, the values of its
 * refs, and the blobs that it writes.
 */
final class AttemptData {
    private enum Phase {
        RESOLVING,
        RESOLVED,
        FETCHING,
        READY,
        FAILED
    }

    private final ValueFetch own;
    private final ValueFetch shared;
    private final BlobPins written;
    private final List<Blob> blobs;
    private final List<RefId> refs;
    private final List<Blob> refBlobs = new ArrayList<>();
    private final Runnable onChange;
    private Phase phase = Phase.RESOLVING;
    private String failure = "";
    private int awaited;
    private boolean recomputing;

    AttemptData(Loop loop, BlobService store, Attempt attempt, Runnable onChange) {
        this.own = new ValueFetch(loop, store, BlobPins.VALUE_LINGER);
        this.shared = new ValueFetch(loop, store, BlobPins.REF_LINGER);
        this.written = store.newPins(Duration.ZERO);
        this.blobs = Stream.of(attempt.input(), attempt.checkpoint())
                .flatMap(value -> Envelope.blobsOf(value).stream())
                .toList();
        List<RefId> held = Envelope.refsOf(attempt.input());
        this.refs = held.size() <= Limits.PREFETCHED_REFS ? held : List.of();
        this.onChange = onChange;
    }

    BlobPins written() {
        return written;
    }

    /** Asks what its refs stand for, which moves no blob. */
    void resolve(JobRefs known) {
        awaited = refs.size() + 1;
        for (RefId ref : refs) {
            known.reader(ref, () -> {}).read(false, value -> {
                refBlobs.addAll(value.blobs());
                arrived(Phase.RESOLVED);
            });
        }
        arrived(Phase.RESOLVED);
    }

    boolean isResolved() {
        return phase == Phase.RESOLVED;
    }

    /** Of one that is resolved: whether {@link #fetch} would have to use the network. */
    boolean isRemote(BlobService store) {
        return !Stream.concat(blobs.stream(), refBlobs.stream()).allMatch(store::has);
    }

    void fetch(JobRefs known, KeeperCalls keeper) {
        phase = Phase.FETCHING;
        awaited = refs.size() + 1;
        for (RefId ref : refs) {
            // A ref that has failed since is for the task to find.
            shared.ref(known.reader(ref, this::awaitRecomputation), value -> arrived(Phase.READY));
        }
        own.kept(blobs, keeper, () -> arrived(Phase.READY), reason -> {
            phase = Phase.FAILED;
            failure = reason;
            onChange.run();
        });
    }

    boolean isReady() {
        return phase == Phase.READY;
    }

    /** Whether it has or is getting its blobs, and does not wait for another task. */
    boolean isPrefetching() {
        return phase == Phase.READY || (phase == Phase.FETCHING && !recomputing);
    }

    /** Empty unless its input cannot be had. */
    Optional<String> failure() {
        return Optional.of(failure).filter(unused -> phase == Phase.FAILED);
    }

    /** Empty unless a fetch has failed, and will be tried again. */
    Optional<String> waiting() {
        return Stream.of(own.waiting(), shared.waiting())
                .filter(why -> !why.isEmpty())
                .findFirst();
    }

    void close() {
        own.close();
        shared.close();
        written.close();
    }

    private void awaitRecomputation() {
        recomputing = true;
        onChange.run();
    }

    private void arrived(Phase next) {
        if (--awaited == 0) {
            phase = next;
            onChange.run();
        }
    }
}
