package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.worker.TaskRunner;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two results are the same. Equal bytes are. Others may still be equal by value, or by the job's own
 * test, and finding that out is the user's code: so it goes to this node's runner, like an attempt, one at a time.
 */
final class ResultComparer implements TaskRunner.Observer {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private record Question(Attempt attempt, Consumer<Boolean> answer) {}

    private final Supplier<TaskRunner.Session> opener;
    private final Consumer<Runnable> keeper;
    private final Deque<Question> questions = new ArrayDeque<>();
    private final ResettableTimer overdue;
    private TaskRunner.@Nullable Session session;
    private TaskRunner.@Nullable Run run;

    /** @param keeper runs an answer as one of its events */
    ResultComparer(Loop loop, Supplier<TaskRunner.Session> opener, Consumer<Runnable> keeper) {
        this.opener = opener;
        this.keeper = keeper;
        this.overdue = new ResettableTimer(loop, () -> {
            requireNonNull(run).kill();
            answer(false);
        });
    }

    void compare(AttemptResult a, AttemptResult b, Consumer<Boolean> answer) {
        boolean results = a.endReason() == EndReason.RESULT && b.endReason() == EndReason.RESULT;
        if (!results || a.value().equals(b.value())) {
            answer.accept(a.endReason() == b.endReason());
            return;
        }
        AttemptId none = new AttemptId(0, 0, 0, false, Optional.empty());
        questions.add(
                new Question(new Attempt(none, Attempt.Kind.COMPARISON, a.value(), b.value(), List.of()), answer));
        next();
    }

    void close() {
        overdue.close();
        questions.clear();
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
            answer(status.finished().stream().anyMatch(attemptResult -> attemptResult.endReason() == EndReason.RESULT));
        }
    }

    @Override
    public void checkpoint(Bytes state, Runnable stored) {
        stored.run();
    }

    @Override
    public void attach(AttachmentChunk chunk, LongConsumer stored) {
        stored.accept(0);
    }

    @Override
    public void waiting(boolean waiting) {}

    private void answer(boolean same) {
        overdue.cancel();
        run = null;
        Question question = questions.remove();
        keeper.accept(() -> question.answer.accept(same));
        next();
    }

    private void next() {
        if (run == null && !questions.isEmpty()) {
            if (session == null) {
                session = opener.get();
            }
            run = session.start(List.of(questions.element().attempt), this);
            overdue.after(TIMEOUT);
        }
    }
}
