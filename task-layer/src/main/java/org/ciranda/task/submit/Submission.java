package org.ciranda.task.submit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Bytes;
import org.ciranda.event.JobState;
import org.ciranda.task.EventSink;
import org.ciranda.task.Piece;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.Events;
import org.ciranda.task.log.JobMessages.Cancel;
import org.ciranda.task.log.JobMessages.CancelTask;
import org.ciranda.task.log.JobMessages.Collect;
import org.ciranda.task.log.JobMessages.Collected;
import org.ciranda.task.log.JobMessages.Feed;
import org.ciranda.task.log.JobMessages.News;
import org.ciranda.task.log.JobMessages.ReadPiece;

/** One job, as its submitter feeds and reads it. Both are by request, so neither side can swamp the other. */
public final class Submission {
    /** Hears of the job, on the loop. */
    public interface Listener {
        /** The next entries of its log. No more come before {@link #readOn}, and none after {@link Entry.Ended}. */
        void entries(List<Entry> entries);

        /** Why it is not making progress; empty when it is again. */
        void waiting(String reason);

        /** It could not be started. */
        void failed(String reason);
    }

    private static final Duration LISTENERS_PAUSE = Duration.ofMillis(10);

    private static final Duration PIECE_PATIENCE = Duration.ofMinutes(2);
    private static final Duration STILL_HERE = Duration.ofMinutes(1);

    private final KeeperLink link;
    private final Alarm forListeners;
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

    Submission(KeeperLink link, boolean results, EventSink events, Listener listener, Runnable onEnd) {
        this.link = link;
        this.lastFed = link.loop().nanos();
        this.forListeners = new Alarm(link.loop(), this::readOn);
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
        link.call(new Feed(link.job, fed, inputs, costs, last), done -> taken.run());
        fed += inputs.size();
        feeding = !last;
        lastFed = link.loop().nanos();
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
            link.call(new Collect(link.job, position, results), this::read);
        }
    }

    public void cancel(JobState state, String cause, Runnable done) {
        link.call(new Cancel(link.job, state, cause), reply -> done.run());
    }

    /** For a task whose input has been taken. */
    public void cancel(long task) {
        link.call(new CancelTask(link.job, task), reply -> {});
    }

    /** Reads part of an attachment of a durable job, also after its end. */
    public void piece(long position, Consumer<Piece> read, Consumer<String> failed) {
        link.callOnce(
                new ReadPiece(link.job, position),
                PIECE_PATIENCE,
                read,
                () -> failed.accept("no node that holds the job answers"));
    }

    /** Says that a user has had all that was read, which counts only if that was the whole job; and closes. */
    public void collected() {
        if (ended) {
            link.tell(new Collected(link.job));
        }
        close();
    }

    /** Stops following. A durable job goes on. */
    public void close() {
        forListeners.close();
        link.close();
    }

    private void read(News news) {
        reading = false;
        position = news.page().next();
        listener.waiting(news.waiting());
        // Inputs may be slow to come, and the keeper gives up a job whose submitter seems to have gone.
        if (feeding && link.loop().nanos() - lastFed > STILL_HERE.toNanos()) {
            lastFed = link.loop().nanos();
            link.call(new Feed(link.job, 0, List.of(), List.of(), false), done -> {});
        }
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : news.page().entries()) {
            if (!ended) {
                entries.add(entry);
                ended = entry instanceof Entry.Ended;
                // A keeper on this node has told the listeners already.
                if (!link.isLocal()) {
                    Events.publish(link.job, entry, events);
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
