package org.ciranda.task.keeper;

import java.util.BitSet;
import java.util.Deque;
import java.util.function.Consumer;
import org.ciranda.comm.Done;
import org.ciranda.comm.Reply;
import org.ciranda.task.JobSpec;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.JobLog;
import org.ciranda.task.log.JobMessages.Feed;
import org.jspecify.annotations.Nullable;

/** The tasks in flight. The inputs beyond them wait in the log, or with the submitter, until there is room. */
final class Window {
    private static final int LEAST_TASKS = 16_384;
    private static final long MAX_BYTES = 32 << 20;

    private final JobSpec job;
    private final JobLog log;
    private final Journal journal;
    private final JobNodes nodes;
    private final TaskTable open = new TaskTable();
    private final Deque<Replay.Batch> backlog;

    /** Of the tasks whose inputs are still to be read, those that have ended. */
    private final BitSet endedAhead;

    private Consumer<Task> onAdmit = task -> {};
    private @Nullable Reply<Done> feeder;
    private long tasks;
    private boolean complete;
    private long read;
    private boolean reading;
    private long admitted;
    private long bytes;

    Window(JobSpec job, JobLog log, Journal journal, JobNodes nodes, Replay past) {
        this.job = job;
        this.log = log;
        this.journal = journal;
        this.nodes = nodes;
        this.backlog = past.batches;
        this.endedAhead = past.ended;
        this.tasks = past.tasks;
        this.complete = past.complete;
    }

    void onAdmit(Consumer<Task> listener) {
        onAdmit = listener;
    }

    long tasks() {
        return tasks;
    }

    boolean isComplete() {
        return complete;
    }

    /** Null if the task has ended, or there is none such. */
    @Nullable
    Task find(long index) {
        Task task = open.get(index);
        if (task == null && index >= read && index < tasks && !endedAhead.get((int) index)) {
            task = new Task(index);
            open.add(task);
        }
        return task;
    }

    /** As {@link #find}, but only a task that is known already. */
    @Nullable
    Task peek(long index) {
        return open.get(index);
    }

    void remove(Task task) {
        open.remove(task);
        if (task.input == null) {
            endedAhead.set((int) task.index);
        } else {
            admitted--;
            bytes -= task.input.size();
        }
    }

    void feed(Feed feed, long now, Reply<Done> reply) {
        if (feed.values().isEmpty() && !feed.last()) {
            reply.send(new Done());
            return;
        }
        if (feed.first() > tasks) {
            reply.refuse("earlier inputs are missing");
            return;
        }
        if (feed.first() == tasks && !complete) {
            Entry.Inputs inputs =
                    new Entry.Inputs(now, tasks, feed.values().size(), feed.last(), feed.values(), feed.costs());
            Replay.Batch batch = new Replay.Batch(journal.append(inputs), tasks, inputs.count());
            tasks += inputs.count();
            complete = feed.last();
            if (!job.durable() || (backlog.isEmpty() && hasRoom())) {
                admit(inputs);
            } else {
                backlog.add(batch);
            }
        }
        feeder = reply;
    }

    /** Reads on in the log, and lets the submitter send more, as far as there is room. */
    void fill(Runnable filled, Consumer<String> broken) {
        if (feeder != null && (job.durable() || hasRoom())) {
            Reply<Done> reply = feeder;
            feeder = null;
            journal.whenSafe(() -> reply.send(new Done()));
        }
        while (!reading && !backlog.isEmpty() && hasEnded(backlog.element())) {
            read += backlog.remove().count();
        }
        if (!reading && !backlog.isEmpty() && hasRoom() && backlog.element().position() <= log.committed()) {
            reading = true;
            log.read(
                    backlog.element().position(),
                    page -> {
                        reading = false;
                        backlog.remove();
                        admit((Entry.Inputs) page.entries().get(0));
                        filled.run();
                    },
                    broken);
        }
    }

    private boolean hasEnded(Replay.Batch batch) {
        return endedAhead.nextClearBit((int) batch.first()) >= batch.first() + batch.count();
    }

    private boolean hasRoom() {
        return admitted < Math.max(LEAST_TASKS, 4 * nodes.lineup().slots) && bytes < MAX_BYTES;
    }

    private void admit(Entry.Inputs inputs) {
        for (int i = 0; i < inputs.count(); i++) {
            Task task = find(inputs.first() + i);
            if (task != null) {
                task.input = inputs.values().get(i);
                task.cost = inputs.costs().isEmpty() ? 1 : inputs.costs().get(i);
                admitted++;
                bytes += task.input.size();
                onAdmit.accept(task);
            }
        }
        read += inputs.count();
    }
}
