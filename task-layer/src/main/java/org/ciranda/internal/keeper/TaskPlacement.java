package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.ciranda.internal.keeper.verify.Verification;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.NodeView;

/** Finds nodes for pending tasks: first for retries and further votes, then by the job's allocation policy, then among guests. */
final class TaskPlacement {
    private final JobNodes nodes;
    private final PendingTasks pending;
    private final GuestScheduler guests;
    private final KeyPlacement byKey;
    private final AllocationBoard board;
    private final AllocationPolicy.Allocator allocator;
    private final boolean choosesNodes;

    /** Tasks that no node suited. They are tried again at the next heartbeat. */
    private final Set<TaskRecord> stuck = new HashSet<>();

    TaskPlacement(
            JobContext context,
            AllocationPolicy policy,
            LeaseProtocol leases,
            PendingTasks pending,
            TaskLifecycle lifecycle,
            Verification verification,
            KeyPlacement byKey) {
        this.byKey = byKey;
        this.nodes = context.nodes();
        this.pending = pending;
        this.guests = new GuestScheduler(context, leases, pending, lifecycle, verification, this::rank);
        this.board = new AllocationBoard(context, leases, pending, guests::trustedShare, byKey::add);
        this.allocator = policy.allocator(board);
        this.choosesNodes = allocator.choosesNodes();
    }

    /** Whether tasks go to recruited nodes, and not only to the owners of their keys. */
    boolean choosesNodes() {
        return choosesNodes || byKey.hasMissed();
    }

    boolean hasStuckTasks() {
        return !stuck.isEmpty();
    }

    /** Places the tasks that not every node may have. They bypass the policy. */
    void placeRetries() {
        for (TaskRecord task : pending.restricted()) {
            if (!stuck.contains(task)) {
                nodeFor(task).ifPresentOrElse(node -> guests.place(task, node), () -> stuck.add(task));
            }
        }
    }

    /** @param urgent the tasks that others wait for. A policy may hold tasks back until a slot is free, and for these none might ever be */
    void placeWaiting(Set<Long> urgent) {
        if (!nodes.eligible().trusted().isEmpty()) {
            guests.reclaim();
            allocator.allocate();
            if (!urgent.isEmpty() && pending.unrestrictedCount() > 0) {
                Iterables.filter(pending.unrestricted(), task -> urgent.contains(task.index()))
                        .forEach(byKey::add);
            }
            byKey.flush(board);
        }
        guests.assign();
    }

    void leaseEnded(Lease lease) {
        guests.ended(lease);
        allocator.ended(lease);
    }

    void voted(NodeView node, boolean won) {
        allocator.voted(node, won);
    }

    void heartbeat() {
        pending.compact();
        stuck.clear();
        guests.heartbeat();
    }

    /** Empty unless some task has no node that may take it. */
    String whyStuck() {
        if (stuck.stream().anyMatch(task -> task.votes().isEmpty() && task.tries() > 0)) {
            return "a retry waits for a node that is standing back for its owner";
        }
        return stuck.isEmpty() ? "" : "it needs a trusted node, to check what guests have said of its tasks";
    }

    private double rank(JobNode node) {
        return allocator.rank(node);
    }

    /** A retry goes to the first trusted node after its key that has not had it. A vote goes to a node drawn at random. */
    private Optional<JobNode> nodeFor(TaskRecord task) {
        List<JobNode> ring = nodes.eligible().trusted();
        Optional<JobNode> suited;
        if (task.votes().isPresent() || ring.isEmpty()) {
            suited = guests.draw(task);
        } else {
            int owner = board.ownerOf(task);
            suited = allocator
                    .retryOn(node -> node.isEligible() && task.suits((JobNode) node))
                    .map(JobNode.class::cast)
                    .or(() -> IntStream.range(owner, owner + ring.size())
                            .mapToObj(place -> ring.get(place % ring.size()))
                            .filter(task::suits)
                            .findFirst());
        }
        return suited.or(
                () -> ring.isEmpty() || nodes.eligible().backSoon().stream().anyMatch(task::suits)
                        ? Optional.empty()
                        : Optional.of(board.owner(task)));
    }
}
