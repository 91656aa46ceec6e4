package org.ciranda.task.policy;

import java.util.Optional;
import java.util.function.Predicate;

/** Where does a task go, and what does an idle node do? Chosen for each job. */
public interface AllocationPolicy extends Policy {
    /** The keeper's half, made once for each job that it keeps. Unless overridden, a task goes to its key's owner. */
    default Allocator allocator(Board board) {
        return new Allocator() {
            @Override
            public void allocate() {
                board.waiting().forEach(board::insert);
            }

            @Override
            public boolean choosesNodes() {
                return false;
            }
        };
    }

    /**
     * The idle node's half: asked when it has a free slot and nothing queued. Unless overridden, it waits.
     *
     * @param misses how many steals in a row have found nothing
     */
    default Optional<Steal> whenIdle(int misses) {
        return Optional.empty();
    }

    /** Allocates one job's tasks. */
    @FunctionalInterface
    interface Allocator {
        /** Called after each batch of events and once a beat, while the job has an eligible node. */
        void allocate();

        /**
         * Whether it chooses among {@link Board#nodes}. The keeper then recruits nodes for the waiting tasks before it calls
         * {@link #allocate}. One that only {@linkplain Board#insert inserts} tasks needs none. Asked once.
         */
        default boolean choosesNodes() {
            return true;
        }

        /** Chooses, of the nodes that suit, where a task is tried again. Otherwise it is the first after its key. */
        default Optional<NodeView> retryOn(Predicate<NodeView> suits) {
            return Optional.empty();
        }

        /** Hears of each attempt that has ended, however it did. */
        default void ended(AttemptView attempt) {}

        /** Hears how a node's result did, when a task had several. */
        default void voted(NodeView node, boolean won) {}

        /**
         * The keeper, never the policy, gives tasks to guests and chooses who votes. But it serves the guests with the highest
         * rank first, and prefers a voter whose rank is like that of the first.
         */
        default double rank(NodeView node) {
            return 0;
        }
    }
}
