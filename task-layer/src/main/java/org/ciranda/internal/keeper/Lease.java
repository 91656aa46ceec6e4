package org.ciranda.internal.keeper;

import org.ciranda.comm.Bytes;
import org.ciranda.event.AttemptState;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.task.policy.AttemptView;
import org.jspecify.annotations.Nullable;

/** The keeper's record of an attempt: where it is, and until when its node's word for that holds. */
final class Lease implements AttemptView {
    final TaskRecord task;
    final long queued;
    JobNode node;

    @Nullable
    Lease previous;

    @Nullable
    Lease next;

    AttemptId attemptId;
    AttemptState state = AttemptState.QUEUED;
    long started;
    long ended;

    /** Beats since its node last vouched for it. */
    int age;

    /** Whether the log knows where it is. A quick attempt is logged only once, at its end. */
    boolean logged;

    boolean voted;
    boolean paused;
    Bytes lastPiece = Bytes.EMPTY;
    long lastPiecePosition;

    /** Whether the job did not trust its node, when it was placed. */
    boolean guest;

    /** When we heard that it runs, or else queued it: no node has a say in this. */
    long seenRunning;

    /** Whether a guest has had it for so long that it no longer counts as under way. */
    boolean overdue;

    Lease(TaskRecord task, JobNode node, AttemptId attemptId, long queued) {
        this.task = task;
        this.node = node;
        this.attemptId = attemptId;
        this.queued = queued;
        this.seenRunning = queued;
        this.guest = node.guest;
    }

    boolean isLive() {
        return state == AttemptState.QUEUED || state == AttemptState.RUNNING;
    }

    LogEntry.AttemptUpdate step(String cause) {
        return new LogEntry.AttemptUpdate(attemptId, node.id(), guest, state, queued, started, ended, cause);
    }

    @Override
    public TaskRecord task() {
        return task;
    }

    @Override
    public JobNode node() {
        return node;
    }

    @Override
    public AttemptState state() {
        return state;
    }

    @Override
    public boolean isCopy() {
        return attemptId.copy();
    }

    @Override
    public long queued() {
        return queued;
    }

    @Override
    public long started() {
        return started;
    }

    @Override
    public long ended() {
        return ended;
    }
}
