package org.ciranda.internal.jobstore;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.p2p.Keys;

/**
 * Who should hold a job: an odd number of its site's nodes, up to five. A holder that has long been silent is replaced,
 * one change at a time, and its successor counts only once it has caught up.
 */
public final class Succession {
    private static final int MOST = 5;

    /** Fewer would trade the loss of a node for the loss of the job. */
    private static final int FEWEST_AFTER_LOSS = 3;

    /** 15 seconds: time enough for a node to restart. */
    private static final int GONE = 60;

    private static final int ANSWERING = 2;

    /** A recruit this few lines behind a busy log is as good as level. */
    private static final int CLOSE_BEHIND = 16;

    record Plan(List<Peer> holders, Optional<Peer> recruit) {}

    private final Peer self;
    private final JobId job;
    private List<Peer> candidates = List.of();

    Succession(Peer self, JobId job) {
        this.self = self;
        this.job = job;
    }

    /** A new job's holders; the first is to be its keeper. */
    public static List<Peer> first(JobId job, Id site, List<NodeInfo> nodes) {
        List<Peer> candidates = candidates(job, site, nodes);
        return List.copyOf(candidates.subList(0, Math.max(0, wanted(candidates.size()))));
    }

    void roster(List<NodeInfo> nodes) {
        candidates = candidates(job, self.site(), nodes);
    }

    Plan plan(List<Peer> holders, Map<Id, Follower> followers, long committed) {
        Predicate<Peer> isGone = peer -> followers.containsKey(peer.id())
                && requireNonNull(followers.get(peer.id())).silentTicks() > GONE;
        Optional<Peer> gone = holders.stream().filter(isGone).findFirst();
        long answering = holders.stream()
                .filter(holder -> !followers.containsKey(holder.id())
                        || requireNonNull(followers.get(holder.id())).silentTicks() <= ANSWERING)
                .count();
        // A change counts as soon as it is logged, so those who remain must be able to commit it.
        if (gone.isPresent() && holders.size() > FEWEST_AFTER_LOSS && 2 * answering > holders.size() - 1) {
            return new Plan(
                    holders.stream()
                            .filter(holder -> !holder.equals(gone.get()))
                            .toList(),
                    Optional.empty());
        }
        List<Peer> spares = candidates.stream()
                .filter(node -> !node.id().equals(self.id()) && !isGone.test(node))
                .filter(node -> holders.stream().noneMatch(holder -> holder.id().equals(node.id())))
                .toList();
        int live = (int) holders.stream().filter(isGone.negate()).count();
        if (spares.isEmpty() || live >= wanted(live + spares.size())) {
            return new Plan(holders, Optional.empty());
        }
        Peer recruit = spares.stream()
                .filter(spare -> followers.containsKey(spare.id()))
                .findFirst()
                .orElse(spares.get(0));
        Follower progress = followers.get(recruit.id());
        return progress != null && progress.matched() >= committed - CLOSE_BEHIND && progress.matched() > 0
                ? new Plan(Stream.concat(holders.stream(), Stream.of(recruit)).toList(), Optional.empty())
                : new Plan(holders, Optional.of(recruit));
    }

    /** Clockwise from the job's id, to spread the work. Embedded nodes come and go, so they serve only if there are no others. */
    private static List<Peer> candidates(JobId job, Id site, List<NodeInfo> nodes) {
        List<NodeInfo> own =
                nodes.stream().filter(node -> node.peer().site().equals(site)).toList();
        boolean anySteady = own.stream().anyMatch(node -> node.machine().steady());
        return own.stream()
                .filter(node -> node.machine().steady() || !anySteady)
                .map(NodeInfo::peer)
                .sorted(Comparator.comparing(Peer::id, Keys.clockwiseFrom(new Id(job.value(), 0, 0))))
                .toList();
    }

    /** An even number would need more for a majority, and survive no more losses. */
    private static int wanted(int available) {
        return Math.min(MOST, available % 2 == 0 ? available - 1 : available);
    }
}
