package org.ciranda.cli;

import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.samples.airtraffic.Answer;
import org.ciranda.task.Attempt;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Limits;
import org.ciranda.task.Piece;
import org.ciranda.task.code.Values;
import org.ciranda.task.run.Runner;

/** The runner of a dishonest node of the demo. It runs each task, and then takes one flight off the answer's flow. */
record Saboteur(Runner honest) implements Runner {
    private static final Values VALUES = new Values(Answer.class.getClassLoader(), List.of());

    @Override
    public Session open(JobSpec job) {
        Session session = honest.open(job);
        return new Session() {
            @Override
            public Run start(List<Attempt> batch, Observer observer) {
                return session.start(batch, new Forger(observer));
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    private static Finish forged(Finish finish) {
        try {
            if (finish.ending() == Ending.RESULT && VALUES.decode(finish.value()) instanceof Answer right) {
                Answer wrong = new Answer(
                        right.scenario(),
                        right.algorithm(),
                        right.demand(),
                        Math.abs(right.flow() - 1),
                        right.bottlenecks());
                return Finish.of(
                        Ending.RESULT, finish.started(), finish.took(), VALUES.encode(wrong, Limits.VALUE_BYTES), "");
            }
            return finish;
        } catch (IOException e) {
            return Finish.without(Ending.UNSENDABLE, finish.started(), finish.took(), e.toString());
        }
    }

    private record Forger(Observer slot) implements Observer {
        @Override
        public void status(Status status) {
            List<Finish> forged =
                    status.finished().stream().map(Saboteur::forged).toList();
            slot.status(new Status(status.now(), forged, status.runningSince()));
        }

        @Override
        public void checkpoint(Bytes state, Runnable stored) {
            slot.checkpoint(state, stored);
        }

        @Override
        public void attach(Piece piece, LongConsumer stored) {
            slot.attach(piece, stored);
        }

        @Override
        public void waiting(boolean waiting) {
            slot.waiting(waiting);
        }
    }
}
