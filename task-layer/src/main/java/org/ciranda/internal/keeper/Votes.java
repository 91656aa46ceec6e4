package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.task.policy.VerificationPolicy;

/** One task's provisional results. */
final class Votes implements VerificationPolicy.Ballot {
    /** @param seconds how long the attempt took, by the word of nobody but our own site */
    record Cast(Lease lease, AttemptResult attemptResult, boolean trusted, double seconds, int group) {
        Id site() {
            return lease.node.site();
        }

        Cast in(int other) {
            return new Cast(lease, attemptResult, trusted, seconds, other);
        }
    }

    final TaskRecord task;
    private final Ballots ballots;
    private final List<Cast> casts = new ArrayList<>(1);

    /** Results that are being compared with those, the first now. */
    private final List<Cast> uncounted = new ArrayList<>(0);

    private Predicate<Id> guests = site -> true;
    private int groups;
    private boolean asking;
    private boolean unplaced;

    Votes(TaskRecord task, Ballots ballots) {
        this.task = task;
        this.ballots = ballots;
    }

    List<Cast> casts() {
        return casts;
    }

    /** A guest site has one vote; a trusted node has another only when the keeper asks it, not for a copy that it stole. */
    boolean admits(Lease lease) {
        for (Cast cast : Iterables.concat(casts, uncounted)) {
            boolean again = lease.node.guest
                    ? cast.site().equals(lease.node.site())
                    : cast.lease.node == lease.node
                            && lease.attemptId.stolenFrom().isPresent();
            if (again) {
                return false;
            }
        }
        return true;
    }

    void add(Cast cast) {
        if (casts.isEmpty() && uncounted.isEmpty()) {
            count(cast, groups++);
            return;
        }
        uncounted.add(cast);
        if (uncounted.size() == 1) {
            compare(cast, List.copyOf(casts).iterator(), new HashSet<>());
        }
    }

    /** Returns whether the site had a vote. */
    boolean discard(Id site) {
        return casts.removeIf(cast -> cast.site().equals(site));
    }

    boolean isEmpty() {
        return casts.isEmpty() && uncounted.isEmpty();
    }

    Stream<Id> voters() {
        return casts.stream().map(cast -> cast.lease.node.id());
    }

    boolean acceptsGuest(Id site) {
        return guests.test(site) && casts.stream().noneMatch(cast -> cast.site().equals(site));
    }

    /** Whether the task needs a further attempt, given whether it has one under way. */
    boolean wantAnother(boolean covered) {
        return unplaced || (asking && !covered && uncounted.isEmpty());
    }

    void placed() {
        unplaced = false;
    }

    @Override
    public long task() {
        return task.index;
    }

    @Override
    public List<VerificationPolicy.Vote> votes() {
        return Lists.transform(
                casts,
                cast -> new VerificationPolicy.Vote(
                        cast.lease.node.info(),
                        cast.trusted,
                        cast.group,
                        cast.attemptResult.endReason() != EndReason.RESULT));
    }

    @Override
    public boolean isOpen() {
        return !task.ended && task.votes == this;
    }

    @Override
    public boolean isPending() {
        return asking || !uncounted.isEmpty();
    }

    @Override
    public boolean isSpotCheck() {
        return task.spotCheck;
    }

    @Override
    public void accept(int group) {
        if (isOpen() && !task.spotCheck) {
            ballots.accept(this, group);
        }
    }

    @Override
    public void askAnother(Predicate<Id> test) {
        if (isOpen() && !task.spotCheck) {
            guests = test;
            asking = true;
            unplaced = true;
            ballots.reconsider(task);
        }
    }

    /** With the first result of each group in turn. */
    private void compare(Cast cast, Iterator<Cast> earlier, Set<Integer> seen) {
        while (earlier.hasNext()) {
            Cast other = earlier.next();
            if (seen.add(other.group)) {
                ballots.compare(other.attemptResult, cast.attemptResult, same -> {
                    if (same) {
                        compared(other.group);
                    } else {
                        compare(cast, earlier, seen);
                    }
                });
                return;
            }
        }
        compared(groups++);
    }

    private void compared(int group) {
        Cast cast = uncounted.remove(0);
        Cast next = uncounted.isEmpty() ? null : uncounted.get(0);
        count(cast, group);
        if (next != null) {
            compare(next, List.copyOf(casts).iterator(), new HashSet<>());
        }
    }

    private void count(Cast cast, int group) {
        if (!isOpen()) {
            return;
        }
        if (!cast.trusted() && ballots.isBarred(cast.site())) {
            ballots.thinned(this);
        } else {
            asking = false;
            unplaced = false;
            casts.add(cast.in(group));
            ballots.voted(this);
        }
    }
}
