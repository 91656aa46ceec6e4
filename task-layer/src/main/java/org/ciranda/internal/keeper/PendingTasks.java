package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.ciranda.internal.protocol.JobSettings;

/** The tasks that need a node. */
final class PendingTasks {
    private final JobSettings settings;
    private final Deque<TaskRecord> ordinary = new ArrayDeque<>();

    /** Those that not every node may have. The keeper places these itself. */
    private final Set<TaskRecord> particular = new LinkedHashSet<>();

    private long count;

    PendingTasks(JobSettings settings) {
        this.settings = settings;
    }

    /** Oldest first. Tasks stop waiting as they are placed, which is safe while iterating. */
    Iterable<TaskRecord> ordinary() {
        while (!ordinary.isEmpty() && !ordinary.element().waiting) {
            ordinary.remove();
        }
        return Iterables.filter(ordinary, task -> task.waiting && !particular.contains(task));
    }

    /** How many are {@link #ordinary()}. */
    long count() {
        return count;
    }

    List<TaskRecord> particular() {
        return List.copyOf(particular);
    }

    /** Has a task wait for a node if it needs one, and not otherwise. */
    void reconsider(TaskRecord task) {
        boolean covered = task.hasLive(lease -> !(lease.overdue || (lease.node.suspected && settings.allowsCopies())));
        boolean needed = task.votes == null ? !covered : task.votes.wantAnother(covered);
        if (!needed || task.ended || task.input == null) {
            remove(task);
        } else if (!task.waiting || (!task.isOrdinary() && !particular.contains(task))) {
            remove(task);
            task.waiting = true;
            if (task.isOrdinary()) {
                ordinary.add(task);
                count++;
            } else {
                particular.add(task);
            }
        }
    }

    void remove(TaskRecord task) {
        if (task.waiting) {
            task.waiting = false;
            count -= !particular.isEmpty() && particular.remove(task) ? 0 : 1;
        }
    }

    /** Forgets the placed tasks that a policy which takes them out of order leaves behind. */
    void tidy() {
        ordinary.removeIf(task -> !task.waiting);
    }
}
