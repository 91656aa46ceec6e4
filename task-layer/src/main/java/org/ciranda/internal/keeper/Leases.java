package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.event.AttemptState;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.ExecutorMessages;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseRenewal;
import org.ciranda.internal.protocol.ExecutorMessages.RunningAttempt;
import org.ciranda.internal.protocol.ExecutorMessages.Yielding;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/**
 * Which node has which attempt. One rule covers every lost message, crash and failed steal: a task that no live node
 * vouches for is placed again.
 */
final class Leases {

    private final LogWriter logWriter;
    private final JobNodes nodes;
    private final AdmissionWindow window;
    private final YieldLog yields;
    private final RandomGenerator random;
    private final PendingTasks pending;
    private Consumer<Lease> onEnd = lease -> {};
    private long now;
    private long onTrusted;

    Leases(
            LogWriter logWriter,
            JobNodes nodes,
            AdmissionWindow window,
            PendingTasks pending,
            YieldLog yields,
            RandomGenerator random) {
        this.yields = yields;
        this.pending = pending;
        this.logWriter = logWriter;
        this.nodes = nodes;
        this.window = window;
        this.random = random;
    }

    void onEnd(Consumer<Lease> listener) {
        onEnd = listener;
    }

    /** The clock is read once for a batch of events, not for each. */
    void setTime(long wallMicros) {
        now = wallMicros;
    }

    long now() {
        return now;
    }

    /** The attempts that trusted nodes have. */
    long onTrusted() {
        return onTrusted;
    }

    /** Takes over the attempts that an earlier keeper logged, each with a full lease. */
    void resume(long index, Replay.Past past) {
        TaskRecord task = requireNonNull(window.find(index));
        task.tried = List.copyOf(past.tried);
        task.checkpoint = past.checkpoint;
        for (LogEntry.AttemptUpdate update : past.live.values()) {
            Lease lease = new Lease(task, nodes.remembered(update.node()), update.attemptId(), update.queued());
            lease.guest = update.guest();
            add(lease);
            lease.state = update.state();
            lease.started = update.started();
            lease.paused = past.paused.contains(update.attemptId().attempt());
            lease.logged = true;
        }
        if (past.granted != null) {
            task.granted = renew(nodes.remembered(past.granted.node()), past.granted.attemptId());
        }
    }

    void place(TaskRecord task, JobNode node) {
        AttemptId attemptId = new AttemptId(
                task.index, random.nextInt(), 0, task.votes != null || task.hasLive(other -> true), Optional.empty());
        Lease lease = add(new Lease(task, node, attemptId, now));
        Bytes input = requireNonNull(task.input);
        if (node.guest) {
            // Nothing may tell it a check from any other task.
            AttemptId plain = new AttemptId(task.index, attemptId.attempt(), 0, false, Optional.empty());
            nodes.mail(node).place(new Attempt(plain, Attempt.Kind.GUEST, input, task.checkpoint, List.of()));
        } else {
            nodes.mail(node)
                    .place(new Attempt(attemptId, Attempt.Kind.TRUSTED, input, task.checkpoint, task.avoided()));
        }
        if (task.spotCheck) {
            node.spotChecks.put(attemptId.key(), lease);
        } else if (task.votes != null) {
            task.votes.placed();
        }
        pending.remove(task);
    }

    /** Takes a node's word that it has an attempt, or had it. Null if the task has ended, or a guest was not given it. */
    @Nullable
    Lease renew(JobNode node, AttemptId attemptId) {
        if (node.guest) {
            return renewIssued(node, attemptId);
        }
        TaskRecord task = window.find(attemptId.task());
        if (task == null) {
            return null;
        }
        Lease lease = task.lease(attemptId.attempt());
        if (lease == null) {
            lease = add(new Lease(task, node, attemptId, now));
            pending.reconsider(task);
        } else if (lease.isLive() && attemptId.moves() > lease.attemptId.moves()) {
            detach(lease);
            lease.node = node;
            lease.attemptId = attemptId;
            lease.logged = false;
            attach(lease);
        }
        if (lease.node == node) {
            lease.age = 0;
        }
        return lease;
    }

    void vouched(JobNode node, LeaseRenewal renewal) {
        renewal.held().forEach(attemptId -> vouched(node, attemptId));
        for (RunningAttempt running : renewal.running()) {
            Lease lease = vouched(node, running.attemptId());
            if (lease != null) {
                started(lease, node.guest ? now : running.started() + now - renewal.now());
                yields.vouched(
                        lease,
                        renewal.yielding().filter(yielding -> running.paused()).map(Yielding::why),
                        now);
            }
        }
    }

    /** As {@link #renew}, but tells the node to drop what is not wanted, and then returns null. */
    @Nullable
    Lease vouched(JobNode node, AttemptId attemptId) {
        Lease lease = renew(node, attemptId);
        if (lease == null || !lease.isLive()) {
            nodes.mail(node).drop(attemptId);
            return null;
        }
        if (lease.task.waiting) {
            pending.reconsider(lease.task);
        }
        return lease;
    }

    /** Grants the one start of a task that runs at most once, unless another attempt has it. */
    boolean grant(JobNode node, AttemptId attemptId) {
        Lease lease = vouched(node, attemptId);
        if (lease != null && lease.task.granted == null) {
            lease.task.granted = lease;
            logWriter.append(new LogEntry.StartGranted(lease.attemptId, node.id()));
            started(lease, now);
        }
        return lease != null && lease.task.granted == lease;
    }

    void save(JobNode node, AttemptId attemptId, Bytes checkpoint) {
        Lease lease = vouched(node, attemptId);
        if (lease != null) {
            lease.task.checkpoint = checkpoint;
            logWriter.append(new LogEntry.Checkpoint(lease.task.index, checkpoint));
        }
    }

    private void started(Lease lease, long time) {
        if (lease.state == AttemptState.QUEUED) {
            lease.state = AttemptState.RUNNING;
            lease.seenRunning = now;
            lease.started = Math.max(lease.queued, time);
            logWriter.step(lease, "");
        }
    }

    void end(Lease lease, AttemptState state, long time, String cause) {
        detach(lease);
        if (lease.task.spotCheck) {
            lease.node.spotChecks.remove(lease.attemptId.key());
        }
        lease.state = state;
        lease.ended = Math.max(time, Math.max(lease.queued, lease.started));
        logWriter.step(lease, cause);
        onEnd.accept(lease);
    }

    void cancel(Lease lease, String cause) {
        end(lease, AttemptState.CANCELLED, now, cause);
        nodes.mail(lease.node).drop(lease.attemptId);
    }

    /** Takes back what a node has queued, and has what it runs copied. Only for tasks that may be. */
    void relieve(JobNode node, String cause) {
        for (Lease lease : List.copyOf(node.leases)) {
            if (lease.state == AttemptState.QUEUED) {
                cancel(lease, cause);
            }
            pending.reconsider(lease.task);
        }
    }

    /** Takes back all that a node has, except a start that cannot be granted again. */
    void recall(JobNode node, String cause) {
        for (Lease lease : List.copyOf(node.leases)) {
            if (lease.task.granted != lease) {
                cancel(lease, cause);
                pending.reconsider(lease.task);
            }
        }
    }

    /** Lets a guest go on with an attempt, but no longer waits for it. */
    void overdue(Lease lease) {
        TaskRecord task = lease.task;
        lease.overdue = true;
        task.shunned =
                Stream.concat(task.shunned.stream(), Stream.of(lease.node.id())).toList();
        pending.reconsider(task);
    }

    /** Ages a node's leases by a beat, and returns those that have run out. */
    List<Lease> age(JobNode node) {
        List<Lease> expired = new ArrayList<>();
        for (Lease lease : node.leases) {
            if (++lease.age > ExecutorMessages.HEARTBEATS_PER_LEASE) {
                expired.add(lease);
            } else if (lease.age > 1 && !lease.logged) {
                logWriter.step(lease, "");
            }
        }
        return expired;
    }

    /** A guest is believed only about the attempts that we gave it, by the ids that we drew. */
    private @Nullable Lease renewIssued(JobNode guest, AttemptId attemptId) {
        Lease lease = guest.spotChecks.get(attemptId.key());
        TaskRecord task = lease == null ? window.peek(attemptId.task()) : null;
        lease = task == null ? lease : task.lease(attemptId.attempt());
        if (lease == null || lease.node != guest || !lease.isLive()) {
            return null;
        }
        lease.age = 0;
        return lease;
    }

    private Lease add(Lease lease) {
        lease.task.add(lease);
        attach(lease);
        return lease;
    }

    private void attach(Lease lease) {
        onTrusted += lease.guest ? 0 : 1;
        lease.node.leases.link(lease);
        nodes.changed(lease.node);
    }

    private void detach(Lease lease) {
        onTrusted -= lease.guest ? 0 : 1;
        lease.node.leases.unlink(lease);
        nodes.changed(lease.node);
    }
}
