package org.ciranda.internal.keeper;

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
import org.ciranda.internal.protocol.ExecutorMessages.StealOrder;
import org.ciranda.internal.protocol.JobSettings;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.TaskView;
import org.jspecify.annotations.Nullable;

/** Shows an allocation policy the job, and makes the moves that it asks for. */
final class AllocationBoard implements Board {
    private final JobSpec job;
    private final Messenger messenger;
    private final RandomGenerator random;
    private final JobNodes nodes;
    private final Leases leases;
    private final PendingTasks pending;
    private final IntSupplier share;

    private final ByteBuffer prefix = ByteBuffer.allocate(2 * Long.BYTES);
    private final List<Runnable> steals = new ArrayList<>();
    private @Nullable MessageDigest digest;

    AllocationBoard(Docket docket, Messenger messenger, RandomGenerator random, IntSupplier share) {
        this.job = docket.job();
        this.share = share;
        this.messenger = messenger;
        this.random = random;
        this.nodes = docket.nodes();
        this.leases = docket.leases();
        this.pending = docket.pending();
    }

    /** After the mail, so that a victim has the tasks that it is asked to yield. */
    void sendSteals() {
        steals.forEach(Runnable::run);
        steals.clear();
    }

    @Override
    public JobSettings settings() {
        return job.settings();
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
        return nodes.eligible().trusted;
    }

    @Override
    public List<JobNode> changed() {
        return nodes.takeChanged();
    }

    @Override
    public Iterable<TaskRecord> waiting() {
        return Iterables.limit(pending.ordinary(), share.getAsInt());
    }

    @Override
    public JobNode owner(TaskView task) {
        return nodes.eligible().trusted.get(ownerOf((TaskRecord) task));
    }

    @Override
    public void place(TaskView view, NodeView node) {
        TaskRecord task = (TaskRecord) view;
        if (task.waiting && task.isOrdinary() && node.isEligible()) {
            leases.place(task, (JobNode) node);
        }
    }

    @Override
    public boolean copy(TaskView view, NodeView target) {
        TaskRecord task = (TaskRecord) view;
        JobNode node = (JobNode) target;
        boolean allowed = job.settings().allowsCopies()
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
        victim.stealingHeartbeats = JobNodes.HEARTBEATS_TO_SUSPECT;
        // A victim that has just frozen should not keep its thief idle for long.
        thief.stealingHeartbeats = 2;
        steals.add(() -> messenger.tell(victim.peer(), new StealOrder(job.id(), thief.peer(), count)));
        return true;
    }

    int ownerOf(TaskRecord task) {
        if (nodes.eligible().trusted.size() == 1) {
            return 0;
        }
        MessageDigest sha1 = sha1();
        sha1.update(prefix.clear().putLong(job.id().value()).putLong(task.index).flip());
        return nodes.eligible()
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
