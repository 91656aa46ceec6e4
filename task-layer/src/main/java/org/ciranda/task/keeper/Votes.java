package org.ciranda.task.keeper;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.task.Finish;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.policy.VerificationPolicy;
import org.jspecify.annotations.Nullable;

/** One task's provisional results. */
final class Votes implements VerificationPolicy.Ballot {
    private record Cast(Lease lease, Finish finish, int group) {}

    private final Task task;
    private final Outcomes outcomes;
    private final List<Cast> casts = new ArrayList<>(1);
    private @Nullable Predicate<NodeInfo> voter;
    private int groups;
    private int unplaced;
    private int owed;

    Votes(Task task, Outcomes outcomes) {
        this.task = task;
        this.outcomes = outcomes;
    }

    /** Returns false if the node has voted already, as one that stole a copy may have. */
    boolean add(Lease lease, Finish finish) {
        int group = groups;
        for (Cast cast : casts) {
            if (cast.lease.node == lease.node) {
                return false;
            }
            if (cast.finish.value().equals(finish.value())) {
                group = cast.group;
            }
        }
        groups = Math.max(groups, group + 1);
        owed = Math.max(0, owed - 1);
        casts.add(new Cast(lease, finish, group));
        return true;
    }

    Stream<Id> voters() {
        return casts.stream().map(cast -> cast.lease.node.id());
    }

    boolean accepts(NodeInfo node) {
        return voter == null || voter.test(node);
    }

    /** Whether the task needs a further attempt, given whether it has one under way. */
    boolean wantAnother(boolean covered) {
        return unplaced > 0 || (!covered && (owed > 0 || casts.isEmpty()));
    }

    void asked() {
        unplaced = Math.max(0, unplaced - 1);
    }

    @Override
    public long task() {
        return task.index;
    }

    @Override
    public List<VerificationPolicy.Vote> votes() {
        return Lists.transform(casts, cast -> new VerificationPolicy.Vote(cast.lease.node.info(), cast.group));
    }

    @Override
    public void accept(int group) {
        for (Cast cast : casts) {
            if (cast.group == group) {
                outcomes.accept(cast.lease, cast.finish);
                return;
            }
        }
        throw new IllegalArgumentException("Task " + task.index + " has no group " + group);
    }

    @Override
    public void askAnother(Predicate<NodeInfo> test) {
        voter = test;
        unplaced = 1;
        owed++;
        outcomes.reopen(task);
    }

    @Override
    public void discard(Id site) {
        casts.removeIf(cast -> cast.lease.node.peer().site().equals(site));
        outcomes.reopen(task);
    }
}
