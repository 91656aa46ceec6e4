package org.ciranda.internal.experiments.faults;

import java.util.List;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.SimPeer;

/** A job or a graph of a scenario. */
interface CheckedWork {
    /** Its jobs. */
    List<JobSpec> specs();

    SimPeer user();

    /** Whether nobody waits for it any more. */
    boolean isSettled();

    /** Checks that its user got what was promised. */
    void check(FaultInjector injector);

    /** A client, or a node of the grid's first site. */
    static SimPeer drawUser(SimGrid grid, RandomChoices choices, String name) {
        List<SimNode> own = grid.ring().stream()
                .filter(node -> node.site().equals(SimGrid.HOME))
                .toList();
        return choices.chance(0.55) || own.isEmpty()
                ? grid.client(name, FaultInjector.invite(grid))
                : choices.oneOf(own);
    }

    /** Mostly none or a small one, and now and then one of several pieces. */
    static long drawBlobBytes(RandomChoices choices, double share) {
        return !choices.chance(share) ? 0 : choices.chance(0.01) ? 2_200_000 : choices.chance(0.1) ? 100_000 : 1_000;
    }
}
