package org.ciranda.internal.keeper;

import java.util.BitSet;
import java.util.Deque;
import java.util.function.Consumer;
import org.ciranda.comm.Done;
import org.ciranda.comm.Reply;
import org.ciranda.internal.jobstore.JobLog;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/** The tasks in flight. The inputs beyond them wait in the log, or with the submitter, until there is room. */
final class AdmissionWindow {
    private static final int LEAST_TASKS = 16_384;
    private static final long MAX_BYTES = 32 << 20;

    private final JobSpec job;
    private final JobLog log;
    private final LogWriter logWriter;
    private final JobNodes nodes;
    private final TaskTable open = new TaskTable();
    private final Deque<Replay.Batch> backlog;

    /** Of the tasks whose inputs are still to be read, those that have ended. */
    private final BitSet endedAhead;

    private Consumer<TaskRecord> onAdmit = task -> {};
    private @Nullable Reply<Done> feeder;
    private long tasks;
    private boolean complete;
    private long read;
    private boolean reading;
    private long admitted;
    private long bytes;

    AdmissionWindow(JobSpec job, JobLog log, LogWriter logWriter, JobNodes nodes, Replay past) {
        this.job = job;
        this.log = log;
        this.logWriter = logWriter;
        this.nodes = nodes;
        this.backlog = past.batches;
        this.endedAhead = past.ended;
        this.tasks = past.tasks;
        this.complete = past.complete;
    }

    void onAdmit(Consumer<TaskRecord> listener) {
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
    TaskRecord find(long index) {
        TaskRecord task = open.get(index);
        if (task == null && index >= read && index < tasks && !endedAhead.get((int) index)) {
            task = new TaskRecord(index);
            open.add(task);
        }
        return task;
    }

    /** As {@link #find}, but only a task that is known already. */
    @Nullable
    TaskRecord peek(long index) {
        return open.get(index);
    }

    void remove(TaskRecord task) {
        open.remove(task);
        if (task.input == null) {
            endedAhead.set((int) task.index);
        } else {
            admitted--;
            bytes -= task.input.size();
        }
    }

    void feed(AddInputs request, long now, Reply<Done> reply) {
        if (request.values().isEmpty() && !request.last()) {
            reply.send(new Done());
            return;
        }
        if (request.first() > tasks) {
            reply.refuse("earlier inputs are missing");
            return;
        }
        if (request.first() == tasks && !complete) {
            LogEntry.Inputs inputs = new LogEntry.Inputs(
                    now, tasks, request.values().size(), request.last(), request.values(), request.costs());
            Replay.Batch batch = new Replay.Batch(logWriter.append(inputs), tasks, inputs.count());
            tasks += inputs.count();
            complete = request.last();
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
            logWriter.whenSafe(() -> reply.send(new Done()));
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
                        admit((LogEntry.Inputs) page.entries().get(0));
                        filled.run();
                    },
                    broken);
        }
    }

    private boolean hasEnded(Replay.Batch batch) {
        return endedAhead.nextClearBit((int) batch.first()) >= batch.first() + batch.count();
    }

    private boolean hasRoom() {
        return admitted < Math.max(LEAST_TASKS, 4 * nodes.eligible().slots) && bytes < MAX_BYTES;
    }

    private void admit(LogEntry.Inputs inputs) {
        for (int i = 0; i < inputs.count(); i++) {
            TaskRecord task = find(inputs.first() + i);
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
