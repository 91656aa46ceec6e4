package org.ciranda.internal.worker;

import com.google.common.util.concurrent.MoreExecutors;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.worker.WorkerMessages.Answer;
import org.ciranda.internal.worker.WorkerMessages.FromWorker;
import org.ciranda.internal.worker.WorkerMessages.Init;
import org.ciranda.internal.worker.WorkerMessages.Question;
import org.ciranda.internal.worker.WorkerMessages.Start;
import org.ciranda.internal.worker.WorkerMessages.StatusUpdate;
import org.ciranda.internal.worker.WorkerMessages.Stop;
import org.ciranda.internal.worker.WorkerMessages.Stopped;
import org.ciranda.internal.worker.WorkerMessages.ToWorker;
import org.ciranda.internal.worker.WorkerMessages.Unload;
import org.ciranda.internal.worker.WorkerMessages.Waiting;
import org.jspecify.annotations.Nullable;

/**
 * One worker process, as the loop sees it.
 *
 * <pre>
 * idle      is given a batch: busy    stays idle for long: terminating
 * busy      the batch ends: idle      the batch is killed: stopping
 * paused    the batch ends: idle      the batch is killed: terminating
 * stopping  the task returns: idle    it does not in time: terminating
 * any       the process dies: dead
 * </pre>
 */
final class WorkerHandle {
    enum State {
        IDLE,
        BUSY,
        STOPPING,
        TERMINATING,
        DEAD
    }

    /**
     * How long a killed task gets to return. Cancellations are routine, and warming up a new JVM costs about this much.
     */
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(500);

    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

    private final Loop loop;
    private final Executor threads;
    private final WorkerProcess process;
    private final Runnable changed;
    private final ResettableTimer killTimer;
    private final Executor sender;

    /** Separate from the sender, which may be blocked writing to the paused process. */
    private final Executor pauser;

    /** Used by the sender alone. */
    private final Set<JobCodeFiles> loaded = new HashSet<>();

    private State state = State.IDLE;
    private @Nullable WorkerRun run;
    private boolean connected;
    private boolean paused;

    /** @param changed runs when the worker becomes idle, terminating or dead */
    WorkerHandle(Loop loop, Executor threads, WorkerProcess process, Runnable changed) {
        this.loop = loop;
        this.threads = threads;
        this.process = process;
        this.changed = changed;
        this.killTimer = new ResettableTimer(loop, this::terminate);
        this.sender = MoreExecutors.newSequentialExecutor(threads);
        this.pauser = MoreExecutors.newSequentialExecutor(threads);
    }

    State state() {
        return state;
    }

    void launch(String invite, BlobFolder blobs) {
        sender.execute(() -> {
            Init init;
            try {
                init = new Init(invite, blobs.path().toAbsolutePath().toString());
                process.start();
            } catch (IOException | RuntimeException e) {
                process.kill();
                loop.execute(() -> died("cannot start (" + e.getMessage() + ")"));
                return;
            }
            loop.execute(this::connected);
            process.send(init);
            threads.execute(this::receiveLoop);
        });
    }

    /** Kills the process and waits for that, on any thread. */
    void kill() {
        process.kill();
    }

    void start(WorkerRun next) {
        state = State.BUSY;
        run = next;
        killTimer.cancel();
        JobCodeFiles files = next.files;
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
                        received(new StatusUpdate(next.unfit("the job's code cannot be unpacked: " + e.getMessage())));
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
                killTimer.after(STOP_TIMEOUT);
            }
        }
    }

    void discard(WorkerRun killed) {
        if (run == killed) {
            run = null;
            terminate();
        }
    }

    void unload(JobCodeFiles files) {
        sender.execute(() -> {
            if (loaded.remove(files)) {
                process.send(new Unload(files.job()));
            }
        });
    }

    private void receiveLoop() {
        try {
            while (true) {
                FromWorker message = process.receive();
                loop.execute(() -> received(message));
            }
        } catch (IOException | MalformedException e) {
            // The link has broken. The exit status says why.
        } finally {
            String cause = process.awaitExitCause();
            loop.execute(() -> died(cause));
        }
    }

    private void connected() {
        connected = true;
        if (state == State.STOPPING) {
            killTimer.after(STOP_TIMEOUT);
        }
    }

    private void received(FromWorker message) {
        WorkerRun current = run;
        if (message instanceof Question question) {
            answer(question, current);
        } else if (current == null) {
            if (message instanceof Stopped && state == State.STOPPING) {
                becomeIdle();
            }
        } else if (message instanceof StatusUpdate update) {
            if (update.status().runningSince().isEmpty()) {
                becomeIdle();
            }
            current.report(update.status());
        } else if (message instanceof Waiting waiting) {
            current.observer.waiting(waiting.waiting());
        }
    }

    /** A thread that a task has left behind may ask when its job is no longer the one that runs here. */
    private void answer(Question question, @Nullable WorkerRun current) {
        Consumer<TaskServices.TaskReply> reply =
                answer -> sender.execute(() -> process.send(new Answer(question.number(), answer)));
        if (current != null && current.files.job().equals(question.job())) {
            current.files.services().request(question.request(), reply);
        } else {
            reply.accept(TaskServices.TaskReply.failed("its task has ended"));
        }
    }

    private void becomeIdle() {
        // The batch may have ended just before it was paused.
        Optional.ofNullable(run).ifPresent(last -> pause(last, false));
        run = null;
        state = State.IDLE;
        killTimer.after(IDLE_TIMEOUT);
        changed.run();
    }

    void terminate() {
        killTimer.cancel();
        state = State.TERMINATING;
        threads.execute(process::kill);
        changed.run();
    }

    private void died(String cause) {
        WorkerRun last = run;
        run = null;
        state = State.DEAD;
        killTimer.close();
        changed.run();
        if (last != null) {
            String error = "its worker process " + cause;
            last.report(connected ? last.crashed(error) : last.unfit(error));
        }
    }
}
