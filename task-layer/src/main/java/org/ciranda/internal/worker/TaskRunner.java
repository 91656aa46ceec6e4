package org.ciranda.internal.worker;

import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.JobSpec;

/**
 * Runs attempts: in threads, in worker processes, or in virtual time. Called on the loop, and calls back on it, never
 * from within a call.
 */
public interface TaskRunner {
    /** Makes ready for a job whose program is in the node's chunk store. */
    Session open(JobSpec job);

    /** Gives back what it keeps for later attempts. Returns whether there was any. */
    default boolean shrink() {
        return false;
    }

    /** A runner that has threads, processes or files to give back. */
    interface Real extends TaskRunner, AutoCloseable {
        /** Follows the closing of every session. It blocks, so not on the loop. */
        @Override
        void close();
    }

    /** One job's use of the runner. */
    interface Session {
        /** Runs attempts one after another in one slot. Short ones come many at a time, to share one hand-over. */
        Run start(List<Attempt> batch, Observer observer);

        /** Follows the end, or the killing, of every run. */
        void close();
    }

    /** One batch, running. */
    interface Run {
        /** The batch is taking long: finish the present attempt, and give up the rest. Answered with a {@link Status}. */
        void trim();

        /** Pauses it with all that it has started, or lets it go on. Returns false if this runner cannot. */
        default boolean pause(boolean paused) {
            return false;
        }

        /** Stops it as well as this runner can. The observer hears no more. */
        void kill();

        /** As {@link #kill}, and gives its memory back too. */
        default void evict() {
            kill();
        }
    }

    /** Hears from one run. Checkpoints, pieces and waits come only after the status that a {@link Run#trim} would give. */
    interface Observer {
        void status(Status status);

        /** @param stored lets the task go on */
        void checkpoint(Bytes state, Runnable stored);

        /** @param stored lets the task go on, with the piece's position in the job's log */
        void attach(AttachmentChunk chunk, LongConsumer stored);

        /** The task waits for other tasks, and can spare its slot; or no longer does. */
        void waiting(boolean waiting);
    }

    /**
     * Where a run stands. The batch's attempts are, in order: those finished, the one running if any, and those given up.
     *
     * @param now microseconds on the clock of these times
     * @param finished those since the last status
     * @param runningSince empty if the run is over
     */
    record Status(long now, List<AttemptResult> finished, Optional<Long> runningSince) {}
}
