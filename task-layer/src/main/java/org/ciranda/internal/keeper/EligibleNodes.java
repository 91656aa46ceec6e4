package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.ExecutorMessages.SpareCapacity;
import org.ciranda.internal.protocol.ExecutorMessages.Yielding;
import org.ciranda.p2p.Keys;

/**
 * The nodes that may be given a job's tasks, as of one moment. Each list is in the order of the nodes' ids.
 *
 * @param trusted nodes that were set aside count again when there are no others. When all yield to their owners, so does
 *     the node on the machine where the job was started
 * @param backSoon the trusted nodes that yield for a burst, and so are worth a retry's waiting for
 * @param slots of the trusted nodes and the guests together
 */
record EligibleNodes(
        List<JobNode> trusted,
        List<Id> trustedIds,
        List<JobNode> backSoon,
        List<JobNode> guests,
        long trustedSlots,
        long slots) {
    /** What a guest says of its slots must not let the keeper admit inputs without bound. */
    private static final int MAX_GUEST_SLOTS = 256;

    static EligibleNodes of(Collection<JobNode> all) {
        List<JobNode> live = all.stream()
                .filter(node -> node.isSuitable() && !node.isSuspected() && !node.isLeaving())
                .sorted(Comparator.comparing(JobNode::id))
                .toList();
        boolean anySound = live.stream().anyMatch(node -> !node.isGuest() && !node.isSetAside());
        List<JobNode> able = live.stream()
                .filter(node -> !node.isGuest() && !(anySound && node.isSetAside()))
                .toList();
        boolean allYield = able.stream().allMatch(node -> node.yielding().isPresent());
        Predicate<JobNode> available = node -> node.yielding()
                .map(yielding -> allYield && yielding.lastResort())
                .orElse(true);
        List<JobNode> trusted = able.stream().filter(available).toList();
        List<JobNode> backSoon = able.stream()
                .filter(node -> !available.test(node)
                        && !node.yielding().orElseThrow().why().isOrdered())
                .toList();
        List<JobNode> guests = live.stream()
                .filter(node ->
                        node.isGuest() && !node.isSetAside() && node.yielding().isEmpty())
                .toList();
        long trustedSlots = trusted.stream().mapToLong(JobNode::slots).sum();
        long guestSlots = guests.stream()
                .mapToLong(node -> Math.min(node.slots(), MAX_GUEST_SLOTS))
                .sum();
        return new EligibleNodes(
                trusted,
                trusted.stream().map(JobNode::id).toList(),
                backSoon,
                guests,
                trustedSlots,
                trustedSlots + guestSlots);
    }

    Iterable<JobNode> all() {
        return Iterables.concat(trusted, guests);
    }

    /** The place in {@link #trusted} of the first node at or after a key. */
    int ownerOf(Id key) {
        return Keys.ownerAmong(trustedIds, key);
    }

    /** Where else the tasks of a node that yields could go. */
    SpareCapacity spareCapacity(Yielding asker) {
        if (trusted.stream()
                .allMatch(node -> asker.lastResort() && node.yielding().isPresent())) {
            return SpareCapacity.NOWHERE;
        }
        return trusted.stream()
                        .anyMatch(node -> node.hasFreeSlot() && node.attempts().size() < node.slots())
                ? SpareCapacity.ROOM
                : SpareCapacity.BUSY;
    }
}
