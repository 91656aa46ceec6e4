package org.ciranda.internal.keeper;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.ciranda.task.policy.AllocationPolicy;

/** One pass of finding nodes for tasks: retries and further votes, then the job's allocation policy, then the guests. */
final class TaskPlacement {
    private final JobNodes nodes;

    private final PendingTasks pending;
    private final Leases leases;
    private final GuestScheduler guests;
    private final AllocationBoard board;
    private final Ballots ballots;
    private AllocationPolicy.Allocator allocator = () -> {};

    /** Tasks that no node suited. They are tried again once a beat. */
    private final Set<TaskRecord> stuck = new HashSet<>();

    TaskPlacement(Docket docket, Keeper.Services services, Ballots ballots) {
        this.nodes = docket.nodes();

        this.pending = docket.pending();
        this.leases = docket.leases();
        this.ballots = ballots;
        this.guests = new GuestScheduler(docket, ballots, services.random(), node -> allocator.rank(node));
        this.board = new AllocationBoard(docket, services.messenger(), services.random(), guests::trustedShare);
    }

    void open(AllocationPolicy policy) {
        allocator = policy.allocator(board);
        leases.onEnd(lease -> {
            guests.ended(lease);
            allocator.ended(lease);
        });
    }

    void voted(JobNode node, boolean won) {
        allocator.voted(node, won);
    }

    void heartbeat() {
        stuck.clear();
        guests.heartbeat();
    }

    /** Empty unless some task has no node that may take it. */
    String whyStuck() {
        if (stuck.stream().anyMatch(task -> task.votes == null && !task.tried.isEmpty())) {
            return "a retry waits for a node that is standing back for its owner";
        }
        return stuck.isEmpty() ? "" : "it needs a trusted node, to check what guests have said of its tasks";
    }

    void allocate() {
        do {
            ballots.review(pending.count() == 0);
        } while (ballots.isUnsettled());
        for (TaskRecord task : pending.particular()) {
            if (!stuck.contains(task)) {
                nodeFor(task).ifPresentOrElse(node -> guests.place(task, node), () -> stuck.add(task));
            }
        }
        if (!nodes.eligible().trusted.isEmpty()) {
            guests.reclaim();
            allocator.allocate();
        }
        guests.feed();
    }

    void sendSteals() {
        board.sendSteals();
    }

    /** A retry goes to the first trusted node after its key that has not had it; a vote, to one drawn at random. */
    private Optional<JobNode> nodeFor(TaskRecord task) {
        List<JobNode> ring = nodes.eligible().trusted;
        Optional<JobNode> suited;
        if (task.votes != null || ring.isEmpty()) {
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
                () -> ring.isEmpty() || nodes.eligible().soonBack.stream().anyMatch(task::suits)
                        ? Optional.empty()
                        : Optional.of(board.owner(task)));
    }
}
