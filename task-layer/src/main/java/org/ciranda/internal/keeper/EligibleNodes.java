package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.ExecutorMessages.SpareCapacity;
import org.ciranda.internal.protocol.ExecutorMessages.Yielding;
import org.ciranda.p2p.Keys;

/** The nodes that may be given a job's tasks, as of one moment. */
final class EligibleNodes {
    static final EligibleNodes EMPTY = new EligibleNodes(List.of());

    private static final int BELIEVED_SLOTS = 256;

    /** In the order of their ids. Those that were set aside count again when there are no others, and so does the
     * node where the job was started when all stand back. */
    final List<JobNode> trusted;

    /** The trusted ones that stand back for a burst, and so are worth a retry's waiting for. */
    final List<JobNode> soonBack;

    final List<JobNode> guests;
    final long trustedSlots;
    final long slots;
    private final List<Id> ids;

    EligibleNodes(Collection<JobNode> all) {
        List<JobNode> live = all.stream()
                .filter(node -> node.fit && !node.suspected && !node.leaving)
                .sorted(Comparator.comparing(JobNode::id))
                .toList();
        boolean anySound = live.stream().anyMatch(node -> !node.guest && !node.isSetAside());
        List<JobNode> able = live.stream()
                .filter(node -> !node.guest && !(anySound && node.isSetAside()))
                .toList();
        boolean desperate = able.stream().allMatch(node -> node.yielding.isPresent());
        trusted = able.stream()
                .filter(node -> node.yielding.isEmpty()
                        || (desperate && node.yielding.get().lastResort()))
                .toList();
        soonBack = able.stream()
                .filter(node -> node.yielding.isPresent()
                        && !node.yielding.get().why().isOrdered()
                        && !(desperate && node.yielding.get().lastResort()))
                .toList();
        guests = live.stream()
                .filter(node -> node.guest && !node.isSetAside() && node.yielding.isEmpty())
                .toList();
        ids = trusted.stream().map(JobNode::id).toList();
        trustedSlots = trusted.stream().mapToLong(JobNode::slots).sum();
        // What guests say of their slots must not widen the window without bound.
        slots = trustedSlots
                + guests.stream()
                        .mapToLong(node -> Math.min(node.slots(), BELIEVED_SLOTS))
                        .sum();
    }

    Iterable<JobNode> all() {
        return Iterables.concat(trusted, guests);
    }

    /** The place in {@link #trusted} of the first node at or after a key. */
    int ownerOf(Id key) {
        return Keys.ownerAmong(ids, key);
    }

    SpareCapacity outlook(Yielding asker) {
        if (trusted.stream().allMatch(node -> asker.lastResort() && node.yielding.isPresent())) {
            return SpareCapacity.NOWHERE;
        }
        return trusted.stream().anyMatch(node -> node.free && node.leases.size() < node.slots())
                ? SpareCapacity.ROOM
                : SpareCapacity.BUSY;
    }
}
