package org.ciranda.task.run;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ciranda.task.Attempt;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.run.Runner.Status;
import org.ciranda.task.run.WorkerMessages.Trim;
import org.jspecify.annotations.Nullable;

/** One batch, waiting for a worker process or running in one. Used on the loop alone. */
final class WorkerRun implements Runner.Run {
    final JobFiles files;
    final List<Attempt> batch;
    final Runner.Observer observer;
    private @Nullable WorkerHandle worker;
    private long since = Batch.micros();
    private boolean alone;
    private boolean trimmed;
    private boolean killed;

    WorkerRun(JobFiles files, List<Attempt> batch, Runner.Observer observer) {
        this.files = files;
        this.batch = batch;
        this.observer = observer;
        this.alone = batch.size() == 1;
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

    void progress(Status status) {
        status.runningSince().ifPresent(started -> {
            alone = true;
            since = Batch.micros() - (status.now() - started);
        });
        observer.status(status);
    }

    /** Blames an attempt only if no other can have been running. Otherwise the queue runs them again, singly. */
    Status crashed(String error) {
        return over(alone ? 1 : 0, Ending.CRASHED, error);
    }

    Status unfit(String error) {
        return over(batch.size(), Ending.UNFIT, error);
    }

    private Status over(int count, Ending ending, String error) {
        long now = Batch.micros();
        return new Status(
                now, Collections.nCopies(count, Finish.without(ending, since, now - since, error)), Optional.empty());
    }
}
