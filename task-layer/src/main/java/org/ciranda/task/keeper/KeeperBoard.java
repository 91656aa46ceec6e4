package org.ciranda.task.keeper;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.task.JobSpec;
import org.ciranda.task.TaskMessages.Yield;
import org.ciranda.task.Terms;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;
import org.jspecify.annotations.Nullable;

/** Shows an allocation policy the job, and makes the moves that it asks for. */
final class KeeperBoard implements Board {
    private final JobSpec job;
    private final Messenger messenger;
    private final RandomGenerator random;
    private final JobNodes nodes;
    private final Leases leases;
    private final Waitlist waitlist;
    private final IntSupplier share;

    private final ByteBuffer prefix = ByteBuffer.allocate(2 * Long.BYTES);
    private final List<Runnable> steals = new ArrayList<>();
    private @Nullable MessageDigest digest;

    KeeperBoard(Docket docket, Messenger messenger, RandomGenerator random, IntSupplier share) {
        this.job = docket.job();
        this.share = share;
        this.messenger = messenger;
        this.random = random;
        this.nodes = docket.nodes();
        this.leases = docket.leases();
        this.waitlist = docket.waitlist();
    }

    /** After the mail, so that a victim has the tasks that it is asked to yield. */
    void sendSteals() {
        steals.forEach(Runnable::run);
        steals.clear();
    }

    @Override
    public Terms terms() {
        return job.terms();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public long now() {
        return leases.now();
    }

    @Override
    public List<JobNode> nodes() {
        return nodes.lineup().trusted;
    }

    @Override
    public List<JobNode> changed() {
        return nodes.takeChanged();
    }

    @Override
    public Iterable<Task> waiting() {
        return Iterables.limit(waitlist.ordinary(), share.getAsInt());
    }

    @Override
    public JobNode owner(TaskView task) {
        return nodes.lineup().trusted.get(ownerOf((Task) task));
    }

    @Override
    public void place(TaskView view, NodeView node) {
        Task task = (Task) view;
        if (task.waiting && task.isOrdinary() && node.isEligible()) {
            leases.place(task, (JobNode) node);
        }
    }

    @Override
    public boolean copy(TaskView view, NodeView target) {
        Task task = (Task) view;
        JobNode node = (JobNode) target;
        boolean allowed = job.terms().allowsCopies()
                && !task.ended
                && task.input != null
                && node.isEligible()
                && task.suits(node)
                && !task.hasLive(lease -> lease.node == node);
        if (allowed) {
            leases.place(task, node);
        }
        return allowed;
    }

    @Override
    public boolean steal(NodeView from, NodeView to, int count) {
        JobNode victim = (JobNode) from;
        JobNode thief = (JobNode) to;
        if (victim == thief
                || victim.guest
                || !thief.isEligible()
                || !thief.heard
                || victim.isStealing()
                || thief.isStealing()) {
            return false;
        }
        victim.stealingBeats = JobNodes.BEATS_TO_SUSPECT;
        // A victim that has just frozen should not keep its thief idle for long.
        thief.stealingBeats = 2;
        steals.add(() -> messenger.tell(victim.peer(), new Yield(job.id(), thief.peer(), count)));
        return true;
    }

    int ownerOf(Task task) {
        if (nodes.lineup().trusted.size() == 1) {
            return 0;
        }
        MessageDigest sha1 = sha1();
        sha1.update(prefix.clear().putLong(job.id().value()).putLong(task.index).flip());
        return nodes.lineup()
                .ownerOf(Id.of(sha1.digest(requireNonNull(task.input).array())));
    }

    /** One for all tasks, where Guava's would make one for each; and none for a grid of one, which starts sooner for it. */
    private MessageDigest sha1() {
        try {
            digest = digest == null ? MessageDigest.getInstance("SHA-1") : digest;
            return digest;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-1", e);
        }
    }
}
