package org.ciranda.task.keeper;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.event.AttemptState;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.TaskMessages;
import org.ciranda.task.TaskMessages.Away;
import org.ciranda.task.TaskMessages.Start;
import org.ciranda.task.TaskMessages.Vouch;
import org.ciranda.task.log.Entry;
import org.jspecify.annotations.Nullable;

/**
 * Which node has which attempt. One rule covers every lost message, crash and failed steal: a task that no live node
 * vouches for is placed again.
 */
final class Leases {

    private final Journal journal;
    private final JobNodes nodes;
    private final Window window;
    private final Pauses pauses;
    private final RandomGenerator random;
    private final Waitlist waitlist;
    private Consumer<Lease> onEnd = lease -> {};
    private long now;
    private long onTrusted;

    Leases(Journal journal, JobNodes nodes, Window window, Waitlist waitlist, Pauses pauses, RandomGenerator random) {
        this.pauses = pauses;
        this.waitlist = waitlist;
        this.journal = journal;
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
        Task task = requireNonNull(window.find(index));
        task.tried = List.copyOf(past.tried);
        task.checkpoint = past.checkpoint;
        for (Entry.Step step : past.live.values()) {
            Lease lease = new Lease(task, nodes.remembered(step.node()), step.claim(), step.queued());
            lease.guest = step.guest();
            add(lease);
            lease.state = step.state();
            lease.started = step.started();
            lease.paused = past.paused.contains(step.claim().attempt());
            lease.logged = true;
        }
        if (past.granted != null) {
            task.granted = renew(nodes.remembered(past.granted.node()), past.granted.claim());
        }
    }

    void place(Task task, JobNode node) {
        Claim claim = new Claim(
                task.index, random.nextInt(), 0, task.votes != null || task.hasLive(other -> true), Optional.empty());
        Lease lease = add(new Lease(task, node, claim, now));
        Bytes input = requireNonNull(task.input);
        if (node.guest) {
            // Nothing may tell it a check from any other task.
            Claim plain = new Claim(task.index, claim.attempt(), 0, false, Optional.empty());
            nodes.mail(node).place(new Attempt(plain, Attempt.Kind.GUEST, input, task.checkpoint, List.of()));
        } else {
            nodes.mail(node).place(new Attempt(claim, Attempt.Kind.TRUSTED, input, task.checkpoint, task.avoided()));
        }
        if (task.spotCheck) {
            node.spotChecks.put(claim.key(), lease);
        } else if (task.votes != null) {
            task.votes.placed();
        }
        waitlist.remove(task);
    }

    /** Takes a node's word that it has an attempt, or had it. Null if the task has ended, or a guest was not given it. */
    @Nullable
    Lease renew(JobNode node, Claim claim) {
        if (node.guest) {
            return renewIssued(node, claim);
        }
        Task task = window.find(claim.task());
        if (task == null) {
            return null;
        }
        Lease lease = task.lease(claim.attempt());
        if (lease == null) {
            lease = add(new Lease(task, node, claim, now));
            waitlist.reconsider(task);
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

    void vouched(JobNode node, Vouch vouch) {
        vouch.held().forEach(claim -> vouched(node, claim));
        for (Start start : vouch.running()) {
            Lease lease = vouched(node, start.claim());
            if (lease != null) {
                started(lease, node.guest ? now : start.started() + now - vouch.now());
                pauses.vouched(
                        lease, vouch.away().filter(away -> start.paused()).map(Away::why), now);
            }
        }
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
            waitlist.reconsider(lease.task);
        }
        return lease;
    }

    /** Grants the one start of a task that runs at most once, unless another attempt has it. */
    boolean grant(JobNode node, Claim claim) {
        Lease lease = vouched(node, claim);
        if (lease != null && lease.task.granted == null) {
            lease.task.granted = lease;
            journal.append(new Entry.Granted(lease.claim, node.id()));
            started(lease, now);
        }
        return lease != null && lease.task.granted == lease;
    }

    void save(JobNode node, Claim claim, Bytes checkpoint) {
        Lease lease = vouched(node, claim);
        if (lease != null) {
            lease.task.checkpoint = checkpoint;
            journal.append(new Entry.Saved(lease.task.index, checkpoint));
        }
    }

    private void started(Lease lease, long time) {
        if (lease.state == AttemptState.QUEUED) {
            lease.state = AttemptState.RUNNING;
            lease.seenRunning = now;
            lease.started = Math.max(lease.queued, time);
            journal.step(lease, "");
        }
    }

    void end(Lease lease, AttemptState state, long time, String cause) {
        detach(lease);
        if (lease.task.spotCheck) {
            lease.node.spotChecks.remove(lease.claim.key());
        }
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
            waitlist.reconsider(lease.task);
        }
    }

    /** Takes back all that a node has, except a start that cannot be granted again. */
    void recall(JobNode node, String cause) {
        for (Lease lease : List.copyOf(node.leases)) {
            if (lease.task.granted != lease) {
                cancel(lease, cause);
                waitlist.reconsider(lease.task);
            }
        }
    }

    /** Lets a guest go on with an attempt, but no longer waits for it. */
    void overdue(Lease lease) {
        Task task = lease.task;
        lease.overdue = true;
        task.shunned =
                Stream.concat(task.shunned.stream(), Stream.of(lease.node.id())).toList();
        waitlist.reconsider(task);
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

    /** A guest is believed only about the attempts that we gave it, by the ids that we drew. */
    private @Nullable Lease renewIssued(JobNode guest, Claim claim) {
        Lease lease = guest.spotChecks.get(claim.key());
        Task task = lease == null ? window.peek(claim.task()) : null;
        lease = task == null ? lease : task.lease(claim.attempt());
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
