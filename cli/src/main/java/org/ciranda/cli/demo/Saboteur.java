package org.ciranda.cli.demo;

import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.worker.TaskRunner;
import org.ciranda.samples.airtraffic.Answer;

/** The runner of a dishonest node of the demo. It runs each task, and then takes one flight off the answer's flow. */
record Saboteur(TaskRunner honest) implements TaskRunner {
    private static final ValueCodec VALUES = new ValueCodec(Answer.class.getClassLoader(), List.of());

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

    private static AttemptResult forged(AttemptResult attemptResult) {
        try {
            if (attemptResult.endReason() == EndReason.RESULT
                    && VALUES.decode(attemptResult.value()) instanceof Answer right) {
                Answer wrong = new Answer(
                        right.scenario(),
                        right.algorithm(),
                        right.demand(),
                        Math.abs(right.flow() - 1),
                        right.bottlenecks());
                return AttemptResult.of(
                        EndReason.RESULT,
                        attemptResult.started(),
                        attemptResult.took(),
                        VALUES.encode(wrong, Limits.VALUE_BYTES),
                        "");
            }
            return attemptResult;
        } catch (IOException e) {
            return AttemptResult.without(
                    EndReason.UNSENDABLE, attemptResult.started(), attemptResult.took(), e.toString());
        }
    }

    private record Forger(Observer slot) implements Observer {
        @Override
        public void status(Status status) {
            List<AttemptResult> forged =
                    status.finished().stream().map(Saboteur::forged).toList();
            slot.status(new Status(status.now(), forged, status.runningSince()));
        }

        @Override
        public void checkpoint(Bytes state, Runnable stored) {
            slot.checkpoint(state, stored);
        }

        @Override
        public void attach(AttachmentChunk chunk, LongConsumer stored) {
            slot.attach(chunk, stored);
        }

        @Override
        public void waiting(boolean waiting) {
            slot.waiting(waiting);
        }
    }
}
