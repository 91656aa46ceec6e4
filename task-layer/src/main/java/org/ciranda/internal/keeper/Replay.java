package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EvictingQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.event.AttemptState;
import org.ciranda.event.Event.Yielded.Action;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.events.LogEvents;
import org.ciranda.internal.jobstore.JobLog;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.LogPage;
import org.jspecify.annotations.Nullable;

/**
 * How a keeper starts: it logs that it has, and once that is committed, so is all that earlier keepers logged. Reading
 * it through gives the job as they left it.
 */
final class Replay {
    /** What the log says of a task that has no outcome. */
    static final class Past {
        final Map<Integer, LogEntry.AttemptUpdate> live = new LinkedHashMap<>();
        final List<Id> tried = new ArrayList<>();
        final Set<Integer> paused = new HashSet<>();
        Bytes checkpoint = Bytes.EMPTY;
        LogEntry.@Nullable StartGranted granted;
    }

    /** Where some inputs are in the log. */
    record Batch(long position, long first, int count) {}

    final Deque<Batch> batches = new ArrayDeque<>();
    final BitSet ended = new BitSet();
    final Map<Long, Past> open = new TreeMap<>();
    final Queue<LogEntry.Yielded> yields = EvictingQueue.create(YieldLog.REMEMBERED);
    long tasks;
    boolean complete;
    long done;
    long failed;
    int keepers;
    String dismissed = "";
    LogEntry.@Nullable JobEnded end;
    long endPosition;

    private final JobLog log;
    private final EventSink sink;
    private final Consumer<Replay> finished;
    private final Consumer<String> broken;
    private @Nullable JobSpec job;
    private long own;
    private boolean reading;

    Replay(JobLog log, EventSink sink, Consumer<Replay> finished, Consumer<String> broken) {
        this.log = log;
        this.sink = sink;
        this.finished = finished;
        this.broken = broken;
    }

    void start(LogEntry.KeeperStarted started) {
        own = log.append(started);
        log.onCommit(this::begin);
        begin();
    }

    JobSpec job() {
        return requireNonNull(job);
    }

    private void begin() {
        if (!reading && log.committed() >= own) {
            reading = true;
            log.read(1, this::read, broken);
        }
    }

    private void read(LogPage page) {
        long position = page.next() - page.entries().size();
        for (LogEntry entry : page.entries()) {
            apply(position++, entry);
            // The last keeper may have died before its listeners heard.
            LogEvents.publish(job().id(), entry, sink);
        }
        if (page.next() > own) {
            finished.accept(this);
        } else {
            log.read(page.next(), this::read, broken);
        }
    }

    private void apply(long position, LogEntry entry) {
        if (entry instanceof LogEntry.JobOpened opened) {
            job = opened.job();
        } else if (entry instanceof LogEntry.KeeperStarted) {
            keepers++;
        } else if (entry instanceof LogEntry.Inputs inputs) {
            batches.add(new Batch(position, inputs.first(), inputs.count()));
            tasks += inputs.count();
            complete = inputs.last();
        } else if (entry instanceof LogEntry.TaskUpdates updates) {
            updates.attempts().forEach(this::apply);
            updates.outcomes().forEach(this::apply);
        } else if (entry instanceof LogEntry.StartGranted granted) {
            past(granted.attemptId().task()).granted = granted;
        } else if (entry instanceof LogEntry.Checkpoint checkpoint) {
            past(checkpoint.task()).checkpoint = checkpoint.state();
        } else if (entry instanceof LogEntry.Yielded yielded) {
            apply(yielded);
        } else if (entry instanceof LogEntry.Notice notice && notice.guestsDismissed()) {
            dismissed = notice.text();
        } else if (entry instanceof LogEntry.JobEnded last) {
            end = last;
            endPosition = position;
        }
    }

    private void apply(LogEntry.AttemptUpdate update) {
        Past past = past(update.attemptId().task());
        switch (update.state()) {
            case QUEUED, RUNNING -> past.live.put(update.attemptId().attempt(), update);
            default -> past.live.remove(update.attemptId().attempt());
        }
        boolean spent =
                update.state() == AttemptState.FAILED || (update.state() == AttemptState.LOST && update.started() != 0);
        if (spent && !update.guest()) {
            past.tried.add(update.node());
        }
    }

    private void apply(LogEntry.Yielded yielded) {
        yields.add(yielded);
        Set<Integer> paused = past(yielded.attemptId().task()).paused;
        if (yielded.action() == Action.PAUSED) {
            paused.add(yielded.attemptId().attempt());
        } else {
            paused.remove(yielded.attemptId().attempt());
        }
    }

    private void apply(LogEntry.TaskOutcome outcome) {
        ended.set((int) outcome.task());
        open.remove(outcome.task());
        if (outcome.error().isEmpty()) {
            done++;
        } else {
            failed++;
        }
    }

    private Past past(long task) {
        return ended.get((int) task) ? new Past() : open.computeIfAbsent(task, unused -> new Past());
    }
}
