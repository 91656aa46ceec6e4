package org.ciranda.task.log;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Tag;
import org.ciranda.event.AttemptState;
import org.ciranda.event.Event.Yielded.Action;
import org.ciranda.task.Claim;
import org.ciranda.task.JobSpec;
import org.ciranda.task.JobStatus;
import org.ciranda.task.Limits;
import org.ciranda.task.Piece;

/** One entry of a job's log. Times are microseconds since 1970, on the keeper's clock. These records are stored. */
public sealed interface Entry {
    /** Roughly its bytes. */
    default long weight() {
        return Limits.TASK_OVERHEAD;
    }

    /** Without users' values: enough to say what happened. */
    default Entry brief() {
        return this;
    }

    /** Whether it holds what tasks have made, which their submitter has to be given. */
    default boolean isOutput() {
        return this instanceof Progress || this instanceof Printed || this instanceof Attached;
    }

    /** The first entry of every log. */
    @Tag(-1926712183)
    record Opened(JobSpec job) implements Entry {}

    /** Each keeper's first entry. */
    @Tag(2334974)
    record Kept(long time, Id node) implements Entry {}

    /** The tasks from {@code first} on. {@code costs} is empty if the submitter estimates none. */
    @Tag(-2099999223)
    record Inputs(long time, long first, int count, boolean last, List<Bytes> values, List<Double> costs)
            implements Entry {
        @Override
        public long weight() {
            return Limits.TASK_OVERHEAD + weigh(values);
        }

        @Override
        public Entry brief() {
            return new Inputs(time, first, count, last, List.of(), List.of());
        }
    }

    /** What became of attempts and tasks. Each outcome has its value: a result, what was thrown, or nothing. */
    @Tag(-936434099)
    record Progress(long time, List<Step> steps, List<Verdict> verdicts, List<Bytes> values) implements Entry {
        @Override
        public long weight() {
            long weight = (long) Limits.TASK_OVERHEAD * steps.size() + weigh(values);
            for (Verdict verdict : verdicts) {
                weight += verdict.error().length();
            }
            return weight;
        }

        @Override
        public Entry brief() {
            return new Progress(time, steps, verdicts, List.of());
        }
    }

    /** The one start of a task that runs at most once. */
    @Tag(1944948379)
    record Granted(Claim claim, Id node) implements Entry {}

    /** A task's checkpoint. */
    @Tag(79658599)
    record Saved(long task, Bytes state) implements Entry {
        @Override
        public long weight() {
            return Limits.weigh(state);
        }

        @Override
        public Entry brief() {
            return new Saved(task, Bytes.EMPTY);
        }
    }

    /** Part of an attachment, which a result names by this entry's position. */
    @Tag(603382212)
    record Attached(Piece piece) implements Entry {
        @Override
        public long weight() {
            return Limits.weigh(piece.bytes());
        }

        @Override
        public Entry brief() {
            return new Attached(new Piece(piece.digest(), Bytes.EMPTY));
        }
    }

    /** What tasks printed. Their outcomes are in the next entry. */
    @Tag(1349935084)
    record Printed(List<Long> tasks, List<String> texts) implements Entry {
        @Override
        public long weight() {
            return Limits.TASK_OVERHEAD
                    + texts.stream().mapToLong(String::length).sum();
        }

        @Override
        public Entry brief() {
            return new Printed(List.of(), List.of());
        }
    }

    /** An attempt has given way to its machine's owner, or goes on again. */
    @Tag(486102220)
    record Yielded(long time, Claim claim, Id node, Action action, String reason) implements Entry {}

    /** Something about the job as a whole that its user should know. */
    @Tag(-1955822856)
    record Notice(long time, boolean guestsDismissed, String text) implements Entry {}

    /** The last entry that counts. */
    @Tag(67099290)
    record Ended(long time, JobStatus status) implements Entry {}

    /** An attempt after a change. A time is 0 for what has not happened. */
    record Step(
            Claim claim,
            Id node,
            boolean guest,
            AttemptState state,
            long queued,
            long started,
            long ended,
            String cause) {}

    /**
     * A task's one outcome.
     *
     * @param guest whether its value came from a site that the job does not trust
     * @param error empty for a result
     */
    record Verdict(long task, Optional<Id> node, boolean stolen, boolean guest, long took, String error) {}

    private static long weigh(List<Bytes> values) {
        long weight = 0;
        for (Bytes value : values) {
            weight += Limits.weigh(value);
        }
        return weight;
    }
}
