package org.ciranda.internal.keeper;

import java.util.BitSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.event.JobState;
import org.ciranda.internal.jobstore.RecoveredJob;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/** A job's tasks that are in the keeper's memory, and the counts of all its tasks. */
final class OpenTasks {
    private final TasksByIndex open = new TasksByIndex();

    /** Of the tasks whose inputs are still to be read, those that have ended. */
    private final BitSet endedUnread;

    private long count;
    private boolean complete;
    private long done;
    private long failed;

    /** The inputs of the tasks below this index have been read. */
    private long read;

    private long admitted;
    private long admittedBytes;
    private boolean advanced;

    OpenTasks(RecoveredJob past) {
        endedUnread = past.endedTasks();
        count = past.tasks();
        complete = past.isComplete();
        done = past.done();
        failed = past.failed();
    }

    /** All the job's tasks so far, ended or not. */
    long count() {
        return count;
    }

    /** Whether the last input has come. */
    boolean isComplete() {
        return complete;
    }

    boolean allEnded() {
        return done + failed == count;
    }

    /** The open tasks whose inputs are in memory. */
    long admitted() {
        return admitted;
    }

    long admittedBytes() {
        return admittedBytes;
    }

    JobStatus status(JobSpec job, JobState state, String note) {
        return JobStatus.of(job, state, count, complete, done, failed, note);
    }

    /** Null if the task has ended, or there is no such task. One whose input is still to be read is added now. */
    @Nullable
    TaskRecord find(long index) {
        TaskRecord task = open.get(index);
        if (task == null && index >= read && index < count && !endedUnread.get((int) index)) {
            task = new TaskRecord(index);
            open.add(task);
        }
        return task;
    }

    /** As {@link #find}, but adds nothing. */
    @Nullable
    TaskRecord peek(long index) {
        return open.get(index);
    }

    /** The job has so many more tasks. */
    void added(int more, boolean last) {
        count += more;
        complete = last;
    }

    /** Takes the next inputs into memory while there is room, and passes on each task that has not ended. Returns whether it took all. */
    boolean admit(LogEntry.Inputs inputs, BooleanSupplier hasRoom, Consumer<TaskRecord> each) {
        long end = inputs.first() + inputs.count();
        for (read = Math.max(read, inputs.first()); read < end && hasRoom.getAsBoolean(); ) {
            int i = (int) (read - inputs.first());
            TaskRecord task = find(read);
            read++;
            if (task != null) {
                Bytes input = inputs.values().get(i);
                task.setInput(
                        input, inputs.costs().isEmpty() ? 1 : inputs.costs().get(i));
                admitted++;
                admittedBytes += Limits.weigh(input);
                each.accept(task);
            }
        }
        return read == end;
    }

    /** Passes over the rest of the next inputs if all their tasks have ended. Returns whether it did. */
    boolean skipIfEnded(RecoveredJob.InputBatch next) {
        long end = next.first() + next.count();
        boolean ended = endedUnread.nextClearBit((int) Math.max(read, next.first())) >= end;
        read = ended ? end : read;
        return ended;
    }

    /** Whether a task has ended since this keeper took the job. */
    boolean hasAdvanced() {
        return advanced;
    }

    void ended(TaskRecord task, boolean withResult) {
        open.remove(task);
        advanced = true;
        Bytes input = task.input();
        if (input == null) {
            endedUnread.set((int) task.index());
        } else {
            admitted--;
            admittedBytes -= Limits.weigh(input);
        }
        if (withResult) {
            done++;
        } else {
            failed++;
        }
    }
}
