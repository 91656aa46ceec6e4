package org.ciranda.internal.worker;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.worker.TaskRunner.Status;
import org.ciranda.internal.worker.WorkerMessages.Trim;
import org.jspecify.annotations.Nullable;

/** One batch, waiting for a worker process or running in one. Used on the loop alone. */
final class WorkerRun implements TaskRunner.Run {
    final JobCodeFiles files;
    final List<Attempt> batch;
    final TaskRunner.Observer observer;
    private @Nullable WorkerHandle worker;
    private long since = AttemptBatchRunner.micros();
    private boolean singleAttempt;
    private boolean trimmed;
    private boolean killed;

    WorkerRun(JobCodeFiles files, List<Attempt> batch, TaskRunner.Observer observer) {
        this.files = files;
        this.batch = batch;
        this.observer = observer;
        this.singleAttempt = batch.size() == 1;
    }

    boolean isKilled() {
        return killed;
    }

    void startOn(WorkerHandle given) {
        worker = given;
        given.start(this);
        if (trimmed) {
            trim();
        }
    }

    @Override
    public void trim() {
        trimmed = true;
        if (worker != null) {
            worker.send(this, new Trim());
        }
    }

    @Override
    public boolean pause(boolean paused) {
        if (worker != null) {
            worker.pause(this, paused);
        }
        return true;
    }

    @Override
    public void kill() {
        killed = true;
        if (worker != null) {
            worker.stop(this);
        }
    }

    @Override
    public void evict() {
        killed = true;
        if (worker != null) {
            worker.discard(this);
        }
    }

    void report(Status status) {
        status.runningSince().ifPresent(started -> {
            singleAttempt = true;
            since = AttemptBatchRunner.micros() - (status.now() - started);
        });
        observer.status(status);
    }

    /**
     * Blames an attempt only if no other can have been running. Otherwise the executor runs them again, one at a time.
     */
    Status crashed(String error) {
        return finalStatus(singleAttempt ? 1 : 0, EndReason.CRASHED, error);
    }

    Status unfit(String error) {
        return finalStatus(batch.size(), EndReason.UNFIT, error);
    }

    private Status finalStatus(int count, EndReason endReason, String error) {
        long now = AttemptBatchRunner.micros();
        return new Status(
                now,
                Collections.nCopies(count, AttemptResult.without(endReason, since, now - since, error)),
                Optional.empty());
    }
}
