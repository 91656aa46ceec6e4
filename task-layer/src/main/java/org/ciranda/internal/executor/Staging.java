package org.ciranda.internal.executor;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.BlobService;
import org.ciranda.internal.data.KeeperCalls;
import org.ciranda.internal.protocol.Attempt;

/**
 * Gets the data of the attempts at the head of one job's queue onto this node, so that none holds a slot while it waits for that. It
 * fetches for only a few at a time, since the others may yet be stolen.
 */
final class Staging {
    /** How far down the queue it looks. */
    static final int WINDOW = 256;

    private final Loop loop;
    private final BlobService blobs;
    private final JobRefs refs;
    private final KeeperCalls keeper;
    private final int depth;
    private final Runnable onChange;

    /** By {@link AttemptId#key}. */
    private final Map<Long, AttemptData> attempts = new LinkedHashMap<>();

    Staging(Loop loop, BlobService blobs, JobRefs refs, KeeperCalls keeper, int slots, Runnable onChange) {
        this.loop = loop;
        this.blobs = blobs;
        this.refs = refs;
        this.keeper = keeper;
        this.depth = slots + 1;
        this.onChange = onChange;
    }

    boolean isEmpty() {
        return attempts.isEmpty();
    }

    /** Made when first asked for. */
    AttemptData of(Attempt attempt) {
        return attempts.computeIfAbsent(attempt.id().key(), key -> {
            AttemptData data = new AttemptData(loop, blobs, attempt, onChange);
            data.resolve(refs);
            return data;
        });
    }

    boolean isReady(Attempt attempt) {
        if (!attempt.needsData()) {
            return true;
        }
        AttemptData data = attempts.get(attempt.id().key());
        return data != null && data.isReady();
    }

    /**
     * Starts the fetches that are due, and frees the data of attempts that are no longer here.
     *
     * @param head the first attempts of the queue
     * @param failed is told of each whose input cannot be had
     */
    void review(List<Attempt> head, Stream<Attempt> running, BiConsumer<Attempt, String> failed) {
        Set<Long> present = Stream.concat(head.stream(), running)
                .map(attempt -> attempt.id().key())
                .collect(Collectors.toSet());
        for (long key : List.copyOf(attempts.keySet())) {
            if (!present.contains(key)) {
                requireNonNull(attempts.remove(key)).close();
            }
        }
        int ahead = 0;
        for (Attempt attempt : head) {
            if (attempt.needsData()) {
                AttemptData data = of(attempt);
                if (data.isResolved() && (ahead < depth || !data.isRemote(blobs))) {
                    data.fetch(refs, keeper);
                }
                ahead += data.isPrefetching() ? 1 : 0;
                data.failure().ifPresent(reason -> failed.accept(attempt, reason));
            }
        }
    }

    Optional<String> whyWaiting() {
        return attempts.values().stream()
                .flatMap(data -> data.waiting().stream())
                .findFirst();
    }

    void close() {
        attempts.values().forEach(AttemptData::close);
        attempts.clear();
    }
}
