package org.ciranda.internal.executor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.Limits;

/** One job's attempts that wait on this node, first in, first out. Thieves take from the tail. */
final class AttemptQueue {
    /** An attempt that has been stolen this often stays, so that none is passed round for ever. */
    private static final int MAX_MOVES = 8;

    private final Deque<Attempt> queue = new ArrayDeque<>();

    /** The attempts that a thief has copied, so that the next thief gets a different one. */
    private final Set<AttemptId> copied = new HashSet<>();

    int size() {
        return queue.size();
    }

    Stream<Attempt> attempts() {
        return queue.stream();
    }

    /**
     * An attempt at a task that has run before goes first: it has waited once, and a retry shows whether the task or
     * the node failed.
     */
    void add(Attempt attempt) {
        if (attempt.avoid().isEmpty() && attempt.checkpoint().isEmpty()) {
            queue.addLast(attempt);
        } else {
            queue.addFirst(attempt);
        }
    }

    void putBack(Attempt attempt) {
        queue.addFirst(attempt);
    }

    /** Removes the attempts with these keys, and removes from the set each key that it found. */
    void cancel(Set<Long> keys) {
        for (Iterator<Attempt> tail = queue.descendingIterator(); !keys.isEmpty() && tail.hasNext(); ) {
            AttemptId attemptId = tail.next().id();
            if (keys.remove(attemptId.key())) {
                tail.remove();
                copied.remove(attemptId);
            }
        }
    }

    /** Takes this many attempts from the head, or fewer if they are large. */
    List<Attempt> take(int count) {
        List<Attempt> batch = new ArrayList<>(count);
        for (long weight = 0; batch.size() < count && weight < Limits.BATCH_BYTES; ) {
            Attempt next = queue.remove();
            batch.add(next);
            weight += next.weight();
            if (!copied.isEmpty()) {
                copied.remove(next.id());
            }
        }
        return batch;
    }

    /** Takes attempts from the tail, and returns them in the queue's order. Copied attempts also stay here. */
    List<Attempt> takeForThief(Id thief, boolean copy, int count, UnaryOperator<AttemptId> handedOver) {
        Deque<Attempt> stolen = new ArrayDeque<>();
        long weight = 0;
        for (Iterator<Attempt> tail = queue.descendingIterator();
                tail.hasNext() && stolen.size() < count && weight < Limits.BATCH_BYTES; ) {
            Attempt attempt = tail.next();
            AttemptId attemptId = attempt.id();
            if (attemptId.moves() >= MAX_MOVES
                    || attempt.avoid().contains(thief)
                    || (copy && (attemptId.copy() || !copied.add(attemptId)))) {
                continue;
            }
            if (!copy) {
                tail.remove();
            }
            stolen.addFirst(attempt.with(handedOver.apply(attemptId)));
            weight += attempt.weight();
        }
        return List.copyOf(stolen);
    }

    void clear() {
        queue.clear();
        copied.clear();
    }
}
