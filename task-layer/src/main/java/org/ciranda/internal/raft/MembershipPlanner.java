package org.ciranda.internal.raft;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;

/**
 * Chooses the next change of a group's members. A group has an odd number of members, up to five. A member that has long
 * been silent is replaced. Its replacement is a learner at first, and becomes a member once it has caught up.
 *
 * <p>With only two nodes, one is the member and the other stays a learner. Two members would both be needed for a majority.
 * A learner holds nothing up, and has a copy to go on from by force.
 */
public final class MembershipPlanner {
    private static final int MAX_MEMBERS = 5;

    /** With fewer, the loss of one more node would be the loss of the log. */
    private static final int MIN_MEMBERS_AFTER_LOSS = 3;

    /** 15 seconds: time enough for a node to restart. */
    static final int GONE_TICKS = 60;

    /** A smaller group would not survive another loss, so it waits only a second for a member that has left the ring. */
    private static final int LEFT_TICKS = 4;

    private static final int ANSWERING_TICKS = 2;

    /** A learner that is this few entries behind a busy log has caught up. */
    private static final int MAX_LAG = 16;

    /** What the leader knows of a member or a learner. */
    interface Follower {
        /** How far its log is known to match the leader's, on its disk. */
        long matchIndex();

        int silentTicks();

        /** Whether it has the data that the log referred to when it became a follower. */
        boolean isFilled();
    }

    record Plan(List<Peer> members, Optional<Peer> learner) {}

    private final Peer leader;
    private final Map<Id, ? extends Follower> followers;

    /** @param followers a live view */
    MembershipPlanner(Peer leader, Map<Id, ? extends Follower> followers) {
        this.leader = leader;
        this.followers = followers;
    }

    /** How many members a group should have. An even number would need more for a majority, and survive no more losses. */
    public static int groupSize(int available) {
        return Math.max(0, Math.min(MAX_MEMBERS, available % 2 == 0 ? available - 1 : available));
    }

    /** @param candidates the nodes that could be members, best first */
    Plan plan(List<Peer> members, List<Peer> candidates, long commitIndex) {
        Predicate<Peer> isGone = node -> silentTicks(node)
                > (members.size() < MAX_MEMBERS && !isAmong(node, candidates) ? LEFT_TICKS : GONE_TICKS);
        Optional<Peer> gone = members.stream().filter(isGone).findFirst();
        long answering = members.stream()
                .filter(member -> silentTicks(member) <= ANSWERING_TICKS)
                .count();
        // A change counts as soon as it is logged, so those who remain must be able to commit it.
        if (gone.isPresent() && members.size() > MIN_MEMBERS_AFTER_LOSS && 2 * answering > members.size() - 1) {
            return new Plan(
                    members.stream()
                            .filter(member -> !member.equals(gone.get()))
                            .toList(),
                    Optional.empty());
        }
        List<Peer> spares = candidates.stream()
                .filter(node -> !node.id().equals(leader.id()) && !isGone.test(node))
                .filter(node -> !isAmong(node, members))
                .toList();
        int live = (int) members.stream().filter(isGone.negate()).count();
        int available = live + spares.size();
        boolean complete = live >= groupSize(available);
        if (spares.isEmpty() || (complete && available != 2)) {
            return new Plan(members, Optional.empty());
        }
        Peer learner = spares.stream()
                .filter(spare -> followers.containsKey(spare.id()))
                .findFirst()
                .orElse(spares.get(0));
        Follower progress = followers.get(learner.id());
        return !complete
                        && progress != null
                        && progress.matchIndex() >= commitIndex - MAX_LAG
                        && progress.matchIndex() > 0
                        && progress.isFilled()
                ? new Plan(Stream.concat(members.stream(), Stream.of(learner)).toList(), Optional.empty())
                : new Plan(members, Optional.of(learner));
    }

    private static boolean isAmong(Peer node, List<Peer> nodes) {
        return nodes.stream().anyMatch(each -> each.id().equals(node.id()));
    }

    private int silentTicks(Peer node) {
        Follower follower = followers.get(node.id());
        return follower == null ? 0 : follower.silentTicks();
    }
}
