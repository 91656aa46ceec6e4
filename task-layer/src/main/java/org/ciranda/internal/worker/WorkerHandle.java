package org.ciranda.internal.worker;

import com.google.common.util.concurrent.MoreExecutors;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.worker.WorkerMessages.Attachment;
import org.ciranda.internal.worker.WorkerMessages.Checkpoint;
import org.ciranda.internal.worker.WorkerMessages.FromWorker;
import org.ciranda.internal.worker.WorkerMessages.Start;
import org.ciranda.internal.worker.WorkerMessages.StatusUpdate;
import org.ciranda.internal.worker.WorkerMessages.Stop;
import org.ciranda.internal.worker.WorkerMessages.Stopped;
import org.ciranda.internal.worker.WorkerMessages.Stored;
import org.ciranda.internal.worker.WorkerMessages.ToWorker;
import org.ciranda.internal.worker.WorkerMessages.Unload;
import org.ciranda.internal.worker.WorkerMessages.Waiting;
import org.ciranda.internal.worker.WorkerMessages.Welcome;
import org.jspecify.annotations.Nullable;

/**
 * One worker process, as the loop sees it.
 *
 * <pre>
 * idle      is given a batch: busy    stays so for long: dismissed
 * busy      the batch ends: idle      the batch is killed: stopping
 * paused    the batch ends: idle      the batch is killed: dismissed
 * stopping  the task returns: idle    the grace runs out: dismissed
 * any       the process dies: gone
 * </pre>
 */
final class WorkerHandle {
    enum State {
        IDLE,
        BUSY,
        STOPPING,
        DISMISSED,
        GONE
    }

    /** Cancelled copies are routine, and a new JVM costs about this much before it is warm. */
    private static final Duration GRACE = Duration.ofMillis(500);

    private static final Duration LONGEST_IDLE = Duration.ofMinutes(1);

    private final Loop loop;
    private final Executor threads;
    private final WorkerProcess process;
    private final Runnable changed;
    private final ResettableTimer dismissal;
    private final Executor sender;

    /** Not the sender, which may be stuck writing to the paused process. */
    private final Executor pauser;

    /** Used by the sender alone. */
    private final Set<JobFiles> loaded = new HashSet<>();

    private State state = State.IDLE;
    private @Nullable WorkerRun run;
    private boolean connected;
    private boolean paused;

    /** @param changed hears when it becomes idle, dismissed or gone */
    WorkerHandle(Loop loop, Executor threads, WorkerProcess process, Runnable changed) {
        this.loop = loop;
        this.threads = threads;
        this.process = process;
        this.changed = changed;
        this.dismissal = new ResettableTimer(loop, this::dismiss);
        this.sender = MoreExecutors.newSequentialExecutor(threads);
        this.pauser = MoreExecutors.newSequentialExecutor(threads);
    }

    State state() {
        return state;
    }

    void launch(String invite) {
        sender.execute(() -> {
            try {
                process.start();
            } catch (IOException | RuntimeException e) {
                process.kill();
                loop.execute(() -> died("cannot start (" + e.getMessage() + ")"));
                return;
            }
            loop.execute(this::connected);
            process.send(new Welcome(invite));
            threads.execute(this::listen);
        });
    }

    /** Kills the process and waits for that, on any thread. */
    void kill() {
        process.kill();
    }

    void start(WorkerRun next) {
        state = State.BUSY;
        run = next;
        dismissal.cancel();
        JobFiles files = next.files;
        sender.execute(() -> {
            try {
                if (!loaded.contains(files)) {
                    process.send(files.load());
                    loaded.add(files);
                }
                process.send(new Start(files.job(), next.batch));
            } catch (IOException e) {
                loop.execute(() -> {
                    if (run == next) {
                        heard(new StatusUpdate(next.unfit("the job's code cannot be unpacked: " + e.getMessage())));
                    }
                });
            }
        });
    }

    void send(WorkerRun about, ToWorker message) {
        if (run == about) {
            sender.execute(() -> process.send(message));
        }
    }

    void pause(WorkerRun about, boolean wanted) {
        if (run == about && paused != wanted) {
            paused = wanted;
            pauser.execute(() -> process.pause(wanted));
        }
    }

    void stop(WorkerRun killed) {
        if (paused) {
            // Waking it to ask it to stop would take the processor from its owner again.
            discard(killed);
        } else if (run == killed) {
            send(killed, new Stop());
            run = null;
            state = State.STOPPING;
            if (connected) {
                dismissal.after(GRACE);
            }
        }
    }

    void discard(WorkerRun killed) {
        if (run == killed) {
            run = null;
            dismiss();
        }
    }

    void unload(JobFiles files) {
        sender.execute(() -> {
            if (loaded.remove(files)) {
                process.send(new Unload(files.job()));
            }
        });
    }

    private void listen() {
        try {
            while (true) {
                FromWorker message = process.receive();
                loop.execute(() -> heard(message));
            }
        } catch (IOException | MalformedException e) {
            // The link has broken; the autopsy says why.
        } finally {
            String cause = process.awaitExitCause();
            loop.execute(() -> died(cause));
        }
    }

    private void connected() {
        connected = true;
        if (state == State.STOPPING) {
            dismissal.after(GRACE);
        }
    }

    private void heard(FromWorker message) {
        WorkerRun current = run;
        if (current == null) {
            if (message instanceof Stopped && state == State.STOPPING) {
                rest();
            }
        } else if (message instanceof StatusUpdate update) {
            if (update.status().runningSince().isEmpty()) {
                rest();
            }
            current.progress(update.status());
        } else if (message instanceof Checkpoint checkpoint) {
            current.observer.checkpoint(checkpoint.state(), () -> send(current, new Stored(0)));
        } else if (message instanceof Attachment attachment) {
            current.observer.attach(attachment.chunk(), position -> send(current, new Stored(position)));
        } else if (message instanceof Waiting waiting) {
            current.observer.waiting(waiting.waiting());
        }
    }

    private void rest() {
        // The batch may have ended just before it was paused.
        Optional.ofNullable(run).ifPresent(last -> pause(last, false));
        run = null;
        state = State.IDLE;
        dismissal.after(LONGEST_IDLE);
        changed.run();
    }

    void dismiss() {
        dismissal.cancel();
        state = State.DISMISSED;
        threads.execute(process::kill);
        changed.run();
    }

    private void died(String cause) {
        WorkerRun last = run;
        run = null;
        state = State.GONE;
        dismissal.close();
        changed.run();
        if (last != null) {
            String error = "its worker process " + cause;
            last.progress(connected ? last.crashed(error) : last.unfit(error));
        }
    }
}
