package org.ciranda.internal.jobstore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EvictingQueue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.event.AttemptState;
import org.ciranda.event.Event;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.LogEntryPage;
import org.jspecify.annotations.Nullable;

/** A job as its earlier keepers left it, built up from its log. It does not change once {@link LogReplayer} hands it over. */
public final class RecoveredJob {
    /** How many of the latest pauses and moves are kept. */
    public static final int YIELDS_KEPT = 20;

    /** Where some inputs are in the log. */
    public record InputBatch(long position, long first, int count) {}

    /** What the log says of a task that has no outcome. */
    public static final class OpenTask {
        private final Map<Integer, LogEntry.AttemptUpdate> live = new LinkedHashMap<>();
        private final List<Id> tried = new ArrayList<>();
        private final Set<Integer> paused = new HashSet<>();
        private Bytes checkpoint = Bytes.EMPTY;
        private LogEntry.@Nullable StartGranted granted;

        public List<LogEntry.AttemptUpdate> liveAttempts() {
            return List.copyOf(live.values());
        }

        /** The nodes where it failed or was lost, one for each try. */
        public List<Id> tried() {
            return List.copyOf(tried);
        }

        public boolean isPaused(AttemptId attempt) {
            return paused.contains(attempt.attempt());
        }

        public Bytes checkpoint() {
            return checkpoint;
        }

        public Optional<LogEntry.StartGranted> granted() {
            return Optional.ofNullable(granted);
        }
    }

    /** The entry that ended the job. */
    public record End(long position, JobStatus status) {}

    private final List<InputBatch> inputs = new ArrayList<>();
    private final BitSet ended = new BitSet();
    private final Map<Long, OpenTask> open = new TreeMap<>();
    private final Queue<LogEntry.Yielded> yields = EvictingQueue.create(YIELDS_KEPT);
    private @Nullable JobSpec job;
    private @Nullable End end;
    private long tasks;
    private boolean complete;
    private long done;
    private long failed;
    private int keepers;
    private String guestsDismissed = "";

    RecoveredJob() {}

    public JobSpec job() {
        return requireNonNull(job);
    }

    public Optional<End> end() {
        return Optional.ofNullable(end);
    }

    public long tasks() {
        return tasks;
    }

    /** Whether the last input has come. */
    public boolean isComplete() {
        return complete;
    }

    public long done() {
        return done;
    }

    public long failed() {
        return failed;
    }

    /** Whether an earlier keeper may have placed tasks. */
    public boolean isTakeover() {
        return keepers > 1 && tasks > 0;
    }

    /** Why the job has stopped using guests; empty if it has not. */
    public String guestsDismissed() {
        return guestsDismissed;
    }

    public List<InputBatch> inputs() {
        return Collections.unmodifiableList(inputs);
    }

    /** A copy of the set of tasks that have an outcome. */
    public BitSet endedTasks() {
        return (BitSet) ended.clone();
    }

    /** By index. It leaves out the tasks of which the log has only the input. */
    public Map<Long, OpenTask> openTasks() {
        return Collections.unmodifiableMap(open);
    }

    /** Oldest first. */
    public List<LogEntry.Yielded> yields() {
        return List.copyOf(yields);
    }

    void apply(LogEntryPage page) {
        long position = page.next() - page.entries().size();
        for (LogEntry entry : page.entries()) {
            apply(position++, entry);
        }
    }

    private void apply(long position, LogEntry entry) {
        if (entry instanceof LogEntry.JobOpened opened) {
            job = opened.job();
        } else if (entry instanceof LogEntry.KeeperStarted) {
            keepers++;
        } else if (entry instanceof LogEntry.Inputs batch) {
            inputs.add(new InputBatch(position, batch.first(), batch.count()));
            tasks += batch.count();
            complete = batch.last();
        } else if (entry instanceof LogEntry.TaskUpdates updates) {
            updates.attempts().forEach(this::apply);
            updates.outcomes().forEach(this::apply);
        } else if (entry instanceof LogEntry.StartGranted granted) {
            task(granted.attemptId().task()).granted = granted;
        } else if (entry instanceof LogEntry.Checkpoint checkpoint) {
            task(checkpoint.task()).checkpoint = checkpoint.state();
        } else if (entry instanceof LogEntry.Yielded yielded) {
            apply(yielded);
        } else if (entry instanceof LogEntry.Notice notice && notice.guestsDismissed()) {
            guestsDismissed = notice.text();
        } else if (entry instanceof LogEntry.JobEnded last) {
            end = new End(position, last.status());
        }
    }

    private void apply(LogEntry.AttemptUpdate update) {
        OpenTask task = task(update.attemptId().task());
        switch (update.state()) {
            case QUEUED, RUNNING -> task.live.put(update.attemptId().attempt(), update);
            default -> task.live.remove(update.attemptId().attempt());
        }
        boolean spentATry =
                update.state() == AttemptState.FAILED || (update.state() == AttemptState.LOST && update.started() != 0);
        if (spentATry && !update.guest()) {
            task.tried.add(update.node());
        }
    }

    private void apply(LogEntry.Yielded yielded) {
        yields.add(yielded);
        Set<Integer> paused = task(yielded.attemptId().task()).paused;
        if (yielded.action() == Event.Yielded.Action.PAUSED) {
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

    /** What the log says of a task after its outcome goes to a record that nobody keeps. */
    private OpenTask task(long index) {
        return ended.get((int) index) ? new OpenTask() : open.computeIfAbsent(index, unused -> new OpenTask());
    }
}
