package org.ciranda.internal.keeper.data;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;

/**
 * Waits until some refs are ready, and all the refs inside their values too. It ends early if one of the first has failed. One that
 * is only inside a value may fail without harm, since the task may never look at it.
 */
final class RefWait {
    private final RefResolver resolver;
    private final Set<RefId> held;
    private final Consumer<Optional<RefValue>> done;
    private final Set<RefId> seen = new HashSet<>();
    private int awaited;
    private boolean ended;

    private RefWait(RefResolver resolver, List<RefId> held, Consumer<Optional<RefValue>> done) {
        this.resolver = resolver;
        this.held = new HashSet<>(held);
        this.done = done;
    }

    /** @param done is given the ref that failed, if one did. It may be called before this returns */
    static void start(RefResolver resolver, List<RefId> held, Consumer<Optional<RefValue>> done) {
        RefWait wait = new RefWait(resolver, held, done);
        wait.seen.addAll(held);
        wait.visit(held);
    }

    private void visit(List<RefId> refs) {
        awaited++;
        Deque<RefId> next = new ArrayDeque<>(refs);
        while (!next.isEmpty() && !ended) {
            RefId ref = next.remove();
            RefValue value = resolver.find(ref).orElse(null);
            if (value == null) {
                awaited++;
                resolver.await(ref, () -> {
                    awaited--;
                    visit(List.of(ref));
                });
            } else if (value.error().isEmpty()) {
                Envelope.refsOf(value.value()).stream().filter(seen::add).forEach(next::add);
            } else if (held.contains(ref)) {
                end(Optional.of(value));
            }
        }
        if (--awaited == 0 && !ended) {
            end(Optional.empty());
        }
    }

    private void end(Optional<RefValue> failed) {
        ended = true;
        done.accept(failed);
    }
}
