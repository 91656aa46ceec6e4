package org.ciranda.internal.keeper;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.internal.keeper.verify.TaskVotes;
import org.ciranda.internal.keeper.verify.VerifiedTask;
import org.jspecify.annotations.Nullable;

/** What a keeper knows of a task that has no outcome yet. */
final class TaskRecord implements VerifiedTask {
    private final long index;
    private final boolean spotCheck;
    private TaskState state;
    private List<Lease> leases = List.of();
    private @Nullable Bytes input;
    private double cost = 1;
    private Bytes checkpoint = Bytes.EMPTY;

    /** The nodes where it failed or was lost, one for each try. */
    private List<Id> tried = List.of();

    /** The guests that have had an attempt at it for too long. */
    private List<Id> slowGuests = List.of();

    private boolean trustedOnly;

    /** The attempt that was granted its one start, if the job's tasks run at most once. */
    private @Nullable Lease granted;

    private Optional<TaskVotes> votes = Optional.empty();

    TaskRecord(long index) {
        this(index, false, TaskState.UNREAD);
    }

    private TaskRecord(long index, boolean spotCheck, TaskState state) {
        this.index = index;
        this.spotCheck = spotCheck;
        this.state = state;
    }

    static TaskRecord spotCheck(long index, Bytes input) {
        TaskRecord check = new TaskRecord(index, true, TaskState.VERIFYING);
        check.input = input;
        return check;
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

    @Override
    public @Nullable Bytes input() {
        return input;
    }

    @Override
    public boolean isSpotCheck() {
        return spotCheck;
    }

    TaskState state() {
        return state;
    }

    /** For {@link TaskLifecycle} alone, as is {@link #setVotes}. */
    void setState(TaskState next) {
        state = next;
    }

    boolean isPending() {
        return state == TaskState.PENDING;
    }

    Optional<TaskVotes> votes() {
        return votes;
    }

    void setVotes(@Nullable TaskVotes next) {
        votes = Optional.ofNullable(next);
    }

    void setInput(Bytes value, double estimatedCost) {
        input = value;
        cost = estimatedCost;
    }

    Bytes checkpoint() {
        return checkpoint;
    }

    void setCheckpoint(Bytes saved) {
        checkpoint = saved;
    }

    void add(Lease lease) {
        leases = with(leases, lease);
    }

    @Nullable
    Lease lease(int attempt) {
        for (Lease lease : leases) {
            if (lease.id().attempt() == attempt) {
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

    /** Gives an attempt the one start, unless that is taken. Returns whether it was free. */
    boolean grantStart(Lease lease) {
        boolean free = granted == null;
        granted = free ? lease : granted;
        return free;
    }

    boolean isGrantedTo(Lease lease) {
        return granted == lease;
    }

    int tries() {
        return tried.size();
    }

    void spendTry(Id node) {
        tried = with(tried, node);
    }

    void avoidSlowGuest(Id node) {
        slowGuests = with(slowGuests, node);
    }

    void excludeGuests() {
        trustedOnly = true;
    }

    /** The nodes that have had their turn, and should not get another while there are other nodes. */
    List<Id> avoided() {
        return votes.isEmpty() && slowGuests.isEmpty()
                ? tried
                : Stream.of(tried.stream(), slowGuests.stream(), votes.stream().flatMap(TaskVotes::voters))
                        .flatMap(ids -> ids)
                        .distinct()
                        .toList();
    }

    /** Whether any eligible node may have it. */
    boolean isUnrestricted() {
        return !trustedOnly && avoided().isEmpty();
    }

    boolean suits(JobNode node) {
        if (node.isGuest()
                && (trustedOnly
                        || !tried.isEmpty()
                        || hasLive(lease -> lease.node().site().equals(node.site())))) {
            return false;
        }
        return !avoided().contains(node.id())
                && (!node.isGuest() || votes.isEmpty() || votes.get().acceptsGuest(node.site()));
    }

    /** Most of these lists stay empty or have one element, for which {@code List.of} is smallest. */
    private static <T> List<T> with(List<T> list, T added) {
        return list.isEmpty()
                ? List.of(added)
                : Stream.concat(list.stream(), Stream.of(added)).toList();
    }
}
