package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The tasks that need a node, oldest first. {@link TaskLifecycle} adds and removes them. */
final class PendingTasks {
    /** It may still have tasks that have been placed. They are dropped when they reach the head, or by {@link #compact}. */
    private final Deque<TaskRecord> unrestricted = new ArrayDeque<>();

    private final Set<TaskRecord> restricted = new LinkedHashSet<>();
    private long unrestrictedCount;

    /** Those that any eligible node may have. It is safe to place them while iterating. */
    Iterable<TaskRecord> unrestricted() {
        while (!unrestricted.isEmpty() && !unrestricted.element().isPending()) {
            unrestricted.remove();
        }
        return Iterables.filter(unrestricted, task -> task.isPending() && !restricted.contains(task));
    }

    long unrestrictedCount() {
        return unrestrictedCount;
    }

    /** Retries and further votes, which not every node may have. The keeper places these itself. */
    List<TaskRecord> restricted() {
        return List.copyOf(restricted);
    }

    /** @param wasPending then it keeps its place, unless it has become restricted */
    void add(TaskRecord task, boolean wasPending) {
        if (!task.isUnrestricted()) {
            unrestrictedCount -= restricted.add(task) && wasPending ? 1 : 0;
        } else if (!wasPending) {
            unrestricted.add(task);
            unrestrictedCount++;
        }
    }

    void remove(TaskRecord task) {
        unrestrictedCount -= !restricted.isEmpty() && restricted.remove(task) ? 0 : 1;
    }

    /** Forgets the placed tasks that a policy leaves behind if it takes tasks out of order. */
    void compact() {
        unrestricted.removeIf(task -> !task.isPending());
    }
}
