package org.ciranda.task.keeper;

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
import org.ciranda.task.EventSink;
import org.ciranda.task.JobSpec;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.Events;
import org.ciranda.task.log.JobLog;
import org.ciranda.task.log.Page;
import org.jspecify.annotations.Nullable;

/**
 * How a keeper starts: it logs that it has, and once that is committed, so is all that earlier keepers logged. Reading
 * it through gives the job as they left it.
 */
final class Replay {
    /** What the log says of a task that has no outcome. */
    static final class Past {
        final Map<Integer, Entry.Step> live = new LinkedHashMap<>();
        final List<Id> tried = new ArrayList<>();
        final Set<Integer> paused = new HashSet<>();
        Bytes checkpoint = Bytes.EMPTY;
        Entry.@Nullable Granted granted;
    }

    /** Where some inputs are in the log. */
    record Batch(long position, long first, int count) {}

    final Deque<Batch> batches = new ArrayDeque<>();
    final BitSet ended = new BitSet();
    final Map<Long, Past> open = new TreeMap<>();
    final Queue<Entry.Yielded> yields = EvictingQueue.create(Pauses.REMEMBERED);
    long tasks;
    boolean complete;
    long done;
    long failed;
    int keepers;
    String dismissed = "";
    Entry.@Nullable Ended end;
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

    void start(Entry.Kept kept) {
        own = log.append(kept);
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

    private void read(Page page) {
        long position = page.next() - page.entries().size();
        for (Entry entry : page.entries()) {
            apply(position++, entry);
            // The last keeper may have died before its listeners heard.
            Events.publish(job().id(), entry, sink);
        }
        if (page.next() > own) {
            finished.accept(this);
        } else {
            log.read(page.next(), this::read, broken);
        }
    }

    private void apply(long position, Entry entry) {
        if (entry instanceof Entry.Opened opened) {
            job = opened.job();
        } else if (entry instanceof Entry.Kept) {
            keepers++;
        } else if (entry instanceof Entry.Inputs inputs) {
            batches.add(new Batch(position, inputs.first(), inputs.count()));
            tasks += inputs.count();
            complete = inputs.last();
        } else if (entry instanceof Entry.Progress progress) {
            progress.steps().forEach(this::apply);
            progress.verdicts().forEach(this::apply);
        } else if (entry instanceof Entry.Granted granted) {
            past(granted.claim().task()).granted = granted;
        } else if (entry instanceof Entry.Saved saved) {
            past(saved.task()).checkpoint = saved.state();
        } else if (entry instanceof Entry.Yielded yielded) {
            apply(yielded);
        } else if (entry instanceof Entry.Notice notice && notice.guestsDismissed()) {
            dismissed = notice.text();
        } else if (entry instanceof Entry.Ended last) {
            end = last;
            endPosition = position;
        }
    }

    private void apply(Entry.Step step) {
        Past past = past(step.claim().task());
        switch (step.state()) {
            case QUEUED, RUNNING -> past.live.put(step.claim().attempt(), step);
            default -> past.live.remove(step.claim().attempt());
        }
        boolean spent =
                step.state() == AttemptState.FAILED || (step.state() == AttemptState.LOST && step.started() != 0);
        if (spent && !step.guest()) {
            past.tried.add(step.node());
        }
    }

    private void apply(Entry.Yielded yielded) {
        yields.add(yielded);
        Set<Integer> paused = past(yielded.claim().task()).paused;
        if (yielded.action() == Action.PAUSED) {
            paused.add(yielded.claim().attempt());
        } else {
            paused.remove(yielded.claim().attempt());
        }
    }

    private void apply(Entry.Verdict verdict) {
        ended.set((int) verdict.task());
        open.remove(verdict.task());
        if (verdict.error().isEmpty()) {
            done++;
        } else {
            failed++;
        }
    }

    private Past past(long task) {
        return ended.get((int) task) ? new Past() : open.computeIfAbsent(task, unused -> new Past());
    }
}
