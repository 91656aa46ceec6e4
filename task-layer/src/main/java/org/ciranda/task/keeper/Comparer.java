package org.ciranda.task.keeper;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.Piece;
import org.ciranda.task.run.Runner;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two results are the same. Equal bytes are. Others may still be equal by value, or by the job's own
 * test, and finding that out is the user's code: so it goes to this node's runner, like an attempt, one at a time.
 */
final class Comparer implements Runner.Observer {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private record Question(Attempt attempt, Consumer<Boolean> answer) {}

    private final Supplier<Runner.Session> opener;
    private final Consumer<Runnable> keeper;
    private final Deque<Question> questions = new ArrayDeque<>();
    private final Alarm overdue;
    private Runner.@Nullable Session session;
    private Runner.@Nullable Run run;

    /** @param keeper runs an answer as one of its events */
    Comparer(Loop loop, Supplier<Runner.Session> opener, Consumer<Runnable> keeper) {
        this.opener = opener;
        this.keeper = keeper;
        this.overdue = new Alarm(loop, () -> {
            requireNonNull(run).kill();
            answer(false);
        });
    }

    void compare(Finish a, Finish b, Consumer<Boolean> answer) {
        boolean results = a.ending() == Ending.RESULT && b.ending() == Ending.RESULT;
        if (!results || a.value().equals(b.value())) {
            answer.accept(a.ending() == b.ending());
            return;
        }
        Claim none = new Claim(0, 0, 0, false, Optional.empty());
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
    public void status(Runner.Status status) {
        if (run != null && status.runningSince().isEmpty()) {
            answer(status.finished().stream().anyMatch(finish -> finish.ending() == Ending.RESULT));
        }
    }

    @Override
    public void checkpoint(Bytes state, Runnable stored) {
        stored.run();
    }

    @Override
    public void attach(Piece piece, LongConsumer stored) {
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
            overdue.after(PATIENCE);
        }
    }
}
