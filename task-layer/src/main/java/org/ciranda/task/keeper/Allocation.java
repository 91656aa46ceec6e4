package org.ciranda.task.keeper;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.ciranda.task.policy.AllocationPolicy;

/** One pass of finding nodes for tasks: retries and further votes, then the job's allocation policy, then the guests. */
final class Allocation {
    private final JobNodes nodes;

    private final Waitlist waitlist;
    private final Leases leases;
    private final Guests guests;
    private final KeeperBoard board;
    private final Ballots ballots;
    private AllocationPolicy.Allocator allocator = () -> {};

    /** Tasks that no node suited. They are tried again once a beat. */
    private final Set<Task> stuck = new HashSet<>();

    Allocation(Docket docket, Keeper.Host host, Ballots ballots) {
        this.nodes = docket.nodes();

        this.waitlist = docket.waitlist();
        this.leases = docket.leases();
        this.ballots = ballots;
        this.guests = new Guests(docket, ballots, host.random(), node -> allocator.rank(node));
        this.board = new KeeperBoard(docket, host.messenger(), host.random(), guests::trustedShare);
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

    void beat() {
        stuck.clear();
        guests.beat();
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
            ballots.review(waitlist.count() == 0);
        } while (ballots.isUnsettled());
        for (Task task : waitlist.particular()) {
            if (!stuck.contains(task)) {
                nodeFor(task).ifPresentOrElse(node -> guests.place(task, node), () -> stuck.add(task));
            }
        }
        if (!nodes.lineup().trusted.isEmpty()) {
            guests.reclaim();
            allocator.allocate();
        }
        guests.feed();
    }

    void sendSteals() {
        board.sendSteals();
    }

    /** A retry goes to the first trusted node after its key that has not had it; a vote, to one drawn at random. */
    private Optional<JobNode> nodeFor(Task task) {
        List<JobNode> ring = nodes.lineup().trusted;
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
                () -> ring.isEmpty() || nodes.lineup().soonBack.stream().anyMatch(task::suits)
                        ? Optional.empty()
                        : Optional.of(board.owner(task)));
    }
}
