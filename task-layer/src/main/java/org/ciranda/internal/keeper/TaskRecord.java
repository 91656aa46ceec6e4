package org.ciranda.internal.keeper;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.TaskView;
import org.jspecify.annotations.Nullable;

/** A task that has no outcome yet. */
final class TaskRecord implements TaskView {
    final long index;
    List<Lease> leases = List.of();

    /** Null until it has been read from the log: after a takeover, nodes may speak of a task before that. */
    @Nullable
    Bytes input;

    double cost = 1;
    Bytes checkpoint = Bytes.EMPTY;

    /** The nodes where it failed or was lost, one for each try. */
    List<Id> tried = List.of();

    /** The attempt that was granted its one start, if the job's tasks run at most once. */
    @Nullable
    Lease granted;

    /** The guests where it is overdue. */
    List<Id> shunned = List.of();

    boolean trustedOnly;

    /** Whether this is no task of the job's, but a test with a known result. */
    boolean spotCheck;

    @Nullable
    Votes votes;

    boolean waiting;
    boolean ended;

    TaskRecord(long index) {
        this.index = index;
    }

    @Override
    public long index() {
        return index;
    }

    @Override
    public double cost() {
        return cost;
    }

    @Override
    public List<Lease> attempts() {
        return leases;
    }

    @Nullable
    Lease lease(int attempt) {
        for (Lease lease : leases) {
            if (lease.attemptId.attempt() == attempt) {
                return lease;
            }
        }
        return null;
    }

    boolean hasLive(Predicate<Lease> test) {
        for (Lease lease : leases) {
            if (lease.isLive() && test.test(lease)) {
                return true;
            }
        }
        return false;
    }

    void add(Lease lease) {
        leases = leases.isEmpty()
                ? List.of(lease)
                : Stream.concat(leases.stream(), Stream.of(lease)).toList();
    }

    void triedOn(Id node) {
        tried = Stream.concat(tried.stream(), Stream.of(node)).toList();
    }

    /** The nodes that have had their say, and should not get it again while there are others. */
    List<Id> avoided() {
        return votes == null && shunned.isEmpty()
                ? tried
                : Stream.of(tried.stream(), shunned.stream(), votes == null ? Stream.<Id>empty() : votes.voters())
                        .flatMap(ids -> ids)
                        .distinct()
                        .toList();
    }

    /** Whether any eligible node may have it. */
    boolean isOrdinary() {
        return !trustedOnly && avoided().isEmpty();
    }

    boolean suits(JobNode node) {
        if (node.guest
                && (trustedOnly
                        || !tried.isEmpty()
                        || hasLive(lease -> lease.node.site().equals(node.site())))) {
            return false;
        }
        return !avoided().contains(node.id()) && (!node.guest || votes == null || votes.acceptsGuest(node.site()));
    }
}
