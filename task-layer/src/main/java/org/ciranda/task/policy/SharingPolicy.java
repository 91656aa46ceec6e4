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
    Id choose(Id own, List<Id> waiting);
}
