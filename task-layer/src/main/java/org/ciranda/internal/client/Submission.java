package org.ciranda.internal.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.event.JobState;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.events.LogEvents;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.ClientMessages.CancelJob;
import org.ciranda.internal.protocol.ClientMessages.CancelTask;
import org.ciranda.internal.protocol.ClientMessages.LogUpdate;
import org.ciranda.internal.protocol.ClientMessages.ReadAttachment;
import org.ciranda.internal.protocol.ClientMessages.ReadLog;
import org.ciranda.internal.protocol.ClientMessages.ResultsCollected;
import org.ciranda.internal.protocol.LogEntry;

/** One job, as its submitter feeds and reads it. Both are by request, so neither side can swamp the other. */
public final class Submission {
    /** Hears of the job, on the loop. */
    public interface Listener {
        /** The next entries of its log. No more come before {@link #readOn}, and none after {@link LogEntry.JobEnded}. */
        void entries(List<LogEntry> entries);

        /** Why it is not making progress; empty when it is again. */
        void waiting(String reason);

        /** It could not be started. */
        void failed(String reason);
    }

    private static final Duration LISTENERS_PAUSE = Duration.ofMillis(10);

    private static final Duration PIECE_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration STILL_HERE = Duration.ofMinutes(1);

    private final KeeperConnection connection;
    private final ResettableTimer forListeners;
    private final boolean results;
    private final EventSink events;
    private final Listener listener;
    private final Runnable onEnd;
    private long position = 1;
    private long fed;
    private boolean reading;
    private boolean ended;
    private boolean feeding;
    private long lastFed;

    Submission(KeeperConnection connection, boolean results, EventSink events, Listener listener, Runnable onEnd) {
        this.connection = connection;
        this.lastFed = connection.loop().nanos();
        this.forListeners = new ResettableTimer(connection.loop(), this::readOn);
        this.results = results;
        this.events = events;
        this.listener = listener;
        this.onEnd = onEnd;
    }

    /**
     * Sends the next inputs. Not to be called again before they are {@code taken}.
     *
     * @param costs one for each input, or none
     */
    public void feed(List<Bytes> inputs, List<Double> costs, boolean last, Runnable taken) {
        connection.call(new AddInputs(connection.job, fed, inputs, costs, last), done -> taken.run());
        fed += inputs.size();
        feeding = !last;
        lastFed = connection.loop().nanos();
    }

    /** This is the job's submitter, from which inputs are to come. */
    Submission feeding() {
        feeding = true;
        return this;
    }

    /** Asks for the next entries, starting with the first. */
    public void readOn() {
        if (reading || ended) {
            return;
        }
        if (events.isBehind()) {
            forListeners.within(LISTENERS_PAUSE);
        } else {
            reading = true;
            connection.call(new ReadLog(connection.job, position, results), this::read);
        }
    }

    public void cancel(JobState state, String cause, Runnable done) {
        connection.call(new CancelJob(connection.job, state, cause), reply -> done.run());
    }

    /** For a task whose input has been taken. */
    public void cancel(long task) {
        connection.call(new CancelTask(connection.job, task), reply -> {});
    }

    /** Reads part of an attachment of a durable job, also after its end. */
    public void piece(long position, Consumer<AttachmentChunk> read, Consumer<String> failed) {
        connection.callOnce(
                new ReadAttachment(connection.job, position),
                PIECE_TIMEOUT,
                read,
                () -> failed.accept("no node that holds the job answers"));
    }

    /** Says that a user has had all that was read, which counts only if that was the whole job; and closes. */
    public void collected() {
        if (ended) {
            connection.tell(new ResultsCollected(connection.job));
        }
        close();
    }

    /** Stops following. A durable job goes on. */
    public void close() {
        forListeners.close();
        connection.close();
    }

    private void read(LogUpdate update) {
        reading = false;
        position = update.page().next();
        listener.waiting(update.waiting());
        // Inputs may be slow to come, and the keeper gives up a job whose submitter seems to have gone.
        if (feeding && connection.loop().nanos() - lastFed > STILL_HERE.toNanos()) {
            lastFed = connection.loop().nanos();
            connection.call(new AddInputs(connection.job, 0, List.of(), List.of(), false), done -> {});
        }
        List<LogEntry> entries = new ArrayList<>();
        for (LogEntry entry : update.page().entries()) {
            if (!ended) {
                entries.add(entry);
                ended = entry instanceof LogEntry.JobEnded;
                // A keeper on this node has told the listeners already.
                if (!connection.isLocal()) {
                    LogEvents.publish(connection.job, entry, events);
                }
            }
        }
        if (ended) {
            onEnd.run();
        }
        if (entries.isEmpty()) {
            readOn();
        } else {
            listener.entries(entries);
        }
    }
}
