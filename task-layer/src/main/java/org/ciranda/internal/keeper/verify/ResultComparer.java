package org.ciranda.internal.keeper.verify;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.worker.TaskRunner;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two results are the same. Equal bytes are. Others may still be equal by value, or by the job's own test.
 * Finding that out runs the user's code, so it goes to this node's runner like an attempt, one comparison at a time.
 */
public final class ResultComparer implements TaskRunner.Observer {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private record Comparison(Attempt attempt, Consumer<Boolean> answer) {}

    private final Supplier<TaskRunner.Session> opener;
    private final Executor keeper;
    private final Deque<Comparison> comparisons = new ArrayDeque<>();
    private final ResettableTimer timeout;
    private TaskRunner.@Nullable Session session;
    private TaskRunner.@Nullable Run run;

    /** @param keeper runs an answer as one of the keeper's events */
    public ResultComparer(Loop loop, Supplier<TaskRunner.Session> opener, Executor keeper) {
        this.opener = opener;
        this.keeper = keeper;
        this.timeout = new ResettableTimer(loop, () -> {
            requireNonNull(run).kill();
            answer(false);
        });
    }

    void compare(AttemptResult a, AttemptResult b, Consumer<Boolean> answer) {
        boolean bothResults = a.endReason() == EndReason.RESULT && b.endReason() == EndReason.RESULT;
        if (!bothResults || a.value().equals(b.value())) {
            answer.accept(a.endReason() == b.endReason());
            return;
        }
        AttemptId none = new AttemptId(0, 0, 0, false, Optional.empty());
        comparisons.add(
                new Comparison(new Attempt(none, Attempt.Kind.COMPARISON, a.value(), b.value(), List.of()), answer));
        next();
    }

    void close() {
        timeout.close();
        comparisons.clear();
        if (run != null) {
            run.kill();
            run = null;
        }
        if (session != null) {
            session.close();
            session = null;
        }
    }

    @Override
    public void status(TaskRunner.Status status) {
        if (run != null && status.runningSince().isEmpty()) {
            answer(status.finished().stream().anyMatch(result -> result.endReason() == EndReason.RESULT));
        }
    }

    @Override
    public void waiting(boolean waiting) {}

    private void answer(boolean same) {
        timeout.cancel();
        run = null;
        Comparison comparison = comparisons.remove();
        keeper.execute(() -> comparison.answer.accept(same));
        next();
    }

    private void next() {
        if (run == null && !comparisons.isEmpty()) {
            if (session == null) {
                session = opener.get();
            }
            run = session.start(List.of(comparisons.element().attempt), this);
            timeout.after(TIMEOUT);
        }
    }
}
