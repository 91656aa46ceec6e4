package org.ciranda.internal.keeper;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Done;
import org.ciranda.comm.Reply;
import org.ciranda.internal.jobstore.LogReader;
import org.ciranda.internal.jobstore.RecoveredJob;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/** Logs a job's inputs, and admits as many as there is room for. The rest wait in the log, or with the submitter. */
final class InputAdmission {
    private static final int MIN_TASKS = 16_384;
    private static final int TASKS_PER_SLOT = 4;
    private static final long MAX_BYTES = 32 << 20;

    private final JobContext context;
    private final LogReader log;
    private final OpenTasks tasks;
    private final TaskLifecycle lifecycle;
    private final Deque<RecoveredJob.InputBatch> unread;
    private @Nullable Reply<Done> waitingSubmitter;
    private boolean reading;

    InputAdmission(JobContext context, LogReader log, OpenTasks tasks, TaskLifecycle lifecycle, RecoveredJob past) {
        this.context = context;
        this.log = log;
        this.tasks = tasks;
        this.lifecycle = lifecycle;
        this.unread = new ArrayDeque<>(past.inputs());
    }

    void add(AddInputs request, Reply<Done> reply) {
        if (request.values().isEmpty() && !request.last()) {
            reply.send(new Done());
            return;
        }
        long first = tasks.count();
        if (request.first() > first) {
            reply.refuse("earlier inputs are missing");
            return;
        }
        if (request.first() == first && !tasks.isComplete()) {
            LogEntry.Inputs inputs = new LogEntry.Inputs(
                    context.clock().now(),
                    first,
                    request.values().size(),
                    request.last(),
                    request.values(),
                    request.costs());
            long position = context.log().append(inputs);
            tasks.added(inputs.count(), inputs.last());
            if (!context.job().durable() || (unread.isEmpty() && hasRoom())) {
                tasks.admit(inputs, lifecycle::inputRead);
            } else {
                unread.add(new RecoveredJob.InputBatch(position, first, inputs.count()));
            }
        }
        waitingSubmitter = reply;
    }

    /** Reads on in the log, and lets the submitter send more, as far as there is room. */
    void fill(Runnable admitted, Consumer<String> readFailed) {
        if (waitingSubmitter != null && (context.job().durable() || hasRoom())) {
            Reply<Done> reply = waitingSubmitter;
            waitingSubmitter = null;
            context.log().whenCommitted(() -> reply.send(new Done()));
        }
        while (!reading && !unread.isEmpty() && tasks.skipIfEnded(unread.element())) {
            unread.remove();
        }
        if (!reading && !unread.isEmpty() && hasRoom() && unread.element().position() <= log.committed()) {
            reading = true;
            log.read(
                    unread.element().position(),
                    page -> {
                        reading = false;
                        unread.remove();
                        tasks.admit((LogEntry.Inputs) page.entries().get(0), lifecycle::inputRead);
                        admitted.run();
                    },
                    readFailed);
        }
    }

    /** Why no more inputs are taken, if it is for want of room on the node. */
    Optional<String> whyStuck() {
        return Optional.empty();
    }

    /** Gives back what the job has of its node's budgets. */
    void close() {}

    private boolean hasRoom() {
        return tasks.admitted()
                        < Math.max(
                                MIN_TASKS,
                                TASKS_PER_SLOT * context.nodes().eligible().slots())
                && tasks.admittedBytes() < MAX_BYTES;
    }
}
