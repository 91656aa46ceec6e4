package org.ciranda.task.keeper;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.event.AttemptState;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.JobSpec;
import org.ciranda.task.TaskMessages;
import org.ciranda.task.log.Entry;
import org.jspecify.annotations.Nullable;

/**
 * Which node has which attempt. One rule covers every lost message, crash and failed steal: a task that no live node
 * vouches for is placed again.
 */
final class Leases {
    private final JobSpec job;
    private final Journal journal;
    private final JobNodes nodes;
    private final Window window;
    private final RandomGenerator random;
    private final Deque<Task> waiting = new ArrayDeque<>();

    /** The waiting tasks that not every node may have. The keeper places these itself. */
    private final Set<Task> particular = new LinkedHashSet<>();

    private Consumer<Lease> onEnd = lease -> {};
    private long now;
    private long live;

    Leases(JobSpec job, Journal journal, JobNodes nodes, Window window, RandomGenerator random) {
        this.job = job;
        this.journal = journal;
        this.nodes = nodes;
        this.window = window;
        this.random = random;
        window.onAdmit(this::reconsider);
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

    boolean isEmpty() {
        return live == 0;
    }

    /** Takes over the attempts that an earlier keeper logged, each with a full lease. */
    void resume(long index, Replay.Past past) {
        Task task = requireNonNull(window.find(index));
        task.tried = List.copyOf(past.tried);
        task.checkpoint = past.checkpoint;
        for (Entry.Step step : past.live.values()) {
            Lease lease = add(new Lease(task, nodes.remembered(step.node()), step.claim(), step.queued()));
            lease.state = step.state();
            lease.started = step.started();
            lease.logged = true;
        }
        if (past.granted != null) {
            task.granted = renew(nodes.remembered(past.granted.node()), past.granted.claim());
        }
    }

    /** Tasks stop waiting as they are placed, which is safe while iterating. */
    Iterable<Task> waiting() {
        while (!waiting.isEmpty() && !waiting.element().waiting) {
            waiting.remove();
        }
        return Iterables.filter(waiting, task -> task.waiting && !particular.contains(task));
    }

    /** Forgets the placed tasks that a policy which takes them out of order leaves behind. */
    void tidy() {
        waiting.removeIf(task -> !task.waiting);
    }

    List<Task> particular() {
        return List.copyOf(particular);
    }

    void place(Task task, JobNode node) {
        Claim claim = new Claim(task.index, random.nextInt(), 0, task.hasLive(lease -> true), Optional.empty());
        add(new Lease(task, node, claim, now));
        nodes.mail(node).place(new Attempt(claim, requireNonNull(task.input), task.checkpoint, task.avoided()));
        if (task.votes != null) {
            task.votes.asked();
        }
        stopWaiting(task);
    }

    /** Takes a node's word that it has an attempt, or had it. Null if the task has ended. */
    @Nullable
    Lease renew(JobNode node, Claim claim) {
        Task task = window.find(claim.task());
        if (task == null) {
            return null;
        }
        Lease lease = task.lease(claim.attempt());
        if (lease == null) {
            lease = add(new Lease(task, node, claim, now));
            reconsider(task);
        } else if (lease.isLive() && claim.moves() > lease.claim.moves()) {
            detach(lease);
            lease.node = node;
            lease.claim = claim;
            lease.logged = false;
            attach(lease);
        }
        if (lease.node == node) {
            lease.age = 0;
        }
        return lease;
    }

    /** As {@link #renew}, but tells the node to drop what is not wanted, and then returns null. */
    @Nullable
    Lease vouched(JobNode node, Claim claim) {
        Lease lease = renew(node, claim);
        if (lease == null || !lease.isLive()) {
            nodes.mail(node).drop(claim);
            return null;
        }
        if (lease.task.waiting) {
            reconsider(lease.task);
        }
        return lease;
    }

    void started(Lease lease, long time) {
        if (lease.state == AttemptState.QUEUED) {
            lease.state = AttemptState.RUNNING;
            lease.started = Math.max(lease.queued, time);
            journal.step(lease, "");
        }
    }

    void end(Lease lease, AttemptState state, long time, String cause) {
        detach(lease);
        lease.state = state;
        lease.ended = Math.max(time, Math.max(lease.queued, lease.started));
        journal.step(lease, cause);
        onEnd.accept(lease);
    }

    void cancel(Lease lease, String cause) {
        end(lease, AttemptState.CANCELLED, now, cause);
        nodes.mail(lease.node).drop(lease.claim);
    }

    /** Takes back what a node has queued, and has what it runs copied. Only for tasks that may be. */
    void relieve(JobNode node, String cause) {
        for (Lease lease : List.copyOf(node.leases)) {
            if (lease.state == AttemptState.QUEUED) {
                cancel(lease, cause);
            }
            reconsider(lease.task);
        }
    }

    /** Ages a node's leases by a beat, and returns those that have run out. */
    List<Lease> age(JobNode node) {
        List<Lease> expired = new ArrayList<>();
        for (Lease lease : node.leases) {
            if (++lease.age > TaskMessages.BEATS_PER_LEASE) {
                expired.add(lease);
            } else if (lease.age > 1 && !lease.logged) {
                journal.step(lease, "");
            }
        }
        return expired;
    }

    /** Has a task wait for a node if it needs one, and not otherwise. */
    void reconsider(Task task) {
        boolean covered =
                task.hasLive(lease -> !lease.node.suspected || !job.terms().allowsCopies());
        boolean needed = task.votes == null ? !covered : task.votes.wantAnother(covered);
        if (!needed || task.ended || task.input == null) {
            stopWaiting(task);
        } else if (!task.waiting) {
            task.waiting = true;
            if (task.avoided().isEmpty()) {
                waiting.add(task);
            } else {
                particular.add(task);
            }
        }
    }

    private void stopWaiting(Task task) {
        if (task.waiting) {
            task.waiting = false;
            particular.remove(task);
        }
    }

    private Lease add(Lease lease) {
        lease.task.leases.add(lease);
        attach(lease);
        return lease;
    }

    private void attach(Lease lease) {
        live++;
        lease.node.leases.add(lease);
        nodes.changed(lease.node);
    }

    private void detach(Lease lease) {
        live--;
        lease.node.leases.remove(lease);
        nodes.changed(lease.node);
    }
}
