package org.ciranda.task.policy;

import java.util.List;
import org.ciranda.comm.Id;

/** Whose task gets this slot? Asked by every node. Among one site's jobs the node shares by itself. */
public interface SharingPolicy extends Policy {
    /**
     * Picks the site that a free slot goes to.
     *
     * @param waiting the sites with tasks queued here, by the arrival of their oldest job
     */
    Id choose(Id own, List<Id> waiting, Ledger ledger);

    /** Whether the node's own site takes a slot from another site's running task, which goes back to its keeper. */
    default boolean preempts() {
        return false;
    }

    /** This node has finished some of another site's tasks. */
    default void gave(Id site, double seconds, Ledger ledger) {}

    /** Opens the account of one job that this node keeps. */
    default Tab tab(Id own, Ledger ledger) {
        return (site, seconds, cost) -> {};
    }

    /** What one job has been given. */
    @FunctionalInterface
    interface Tab {
        /**
         * A site's result has been accepted, or agreed with the one that was.
         *
         * @param site our own, for a task that ran at home
         * @param seconds by our clock, unless it ran at home
         * @param cost the submitter's estimate
         */
        void ran(Id site, double seconds, double cost);

        /** Called about once a second, and for the {@code last} time when this node stops keeping the job. */
        default void settle(boolean last) {}
    }
}
