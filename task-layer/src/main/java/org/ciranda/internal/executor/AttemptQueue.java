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

/** One job's attempts that wait on this node: first in, first out, with thieves served from the tail. */
final class AttemptQueue {
    /** An attempt that has moved this often stays, so that none goes round for ever. */
    private static final int MAX_MOVES = 8;

    private final Deque<Attempt> queue = new ArrayDeque<>();

    /** Those that a thief has a copy of, so that the next thief gets another. */
    private final Set<AttemptId> copied = new HashSet<>();

    int size() {
        return queue.size();
    }

    Stream<Attempt> attempts() {
        return queue.stream();
    }

    /** One that has run before has had its turn in a queue. A retry also tells the keeper who was at fault. */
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

    /** Takes those of the keys that are here. */
    void cancel(Set<Long> keys) {
        for (Iterator<Attempt> tail = queue.descendingIterator(); !keys.isEmpty() && tail.hasNext(); ) {
            AttemptId attemptId = tail.next().id();
            if (keys.remove(attemptId.key())) {
                tail.remove();
                copied.remove(attemptId);
            }
        }
    }

    /** From the head: so many, or fewer if they are large. */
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

    /** From the tail, in the queue's order. Those that are to be copied stay here too. */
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
