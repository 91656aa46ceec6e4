package org.ciranda.task.keeper;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.ciranda.task.Terms;

/** The tasks that need a node. */
final class Waitlist {
    private final Terms terms;
    private final Deque<Task> ordinary = new ArrayDeque<>();

    /** Those that not every node may have. The keeper places these itself. */
    private final Set<Task> particular = new LinkedHashSet<>();

    private long count;

    Waitlist(Terms terms) {
        this.terms = terms;
    }

    /** Oldest first. Tasks stop waiting as they are placed, which is safe while iterating. */
    Iterable<Task> ordinary() {
        while (!ordinary.isEmpty() && !ordinary.element().waiting) {
            ordinary.remove();
        }
        return Iterables.filter(ordinary, task -> task.waiting && !particular.contains(task));
    }

    /** How many are {@link #ordinary()}. */
    long count() {
        return count;
    }

    List<Task> particular() {
        return List.copyOf(particular);
    }

    /** Has a task wait for a node if it needs one, and not otherwise. */
    void reconsider(Task task) {
        boolean covered = task.hasLive(lease -> !(lease.overdue || (lease.node.suspected && terms.allowsCopies())));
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

    void remove(Task task) {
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
