package org.ciranda.internal.policies.allocation;

import org.ciranda.task.policy.Steal;

/** Local work stealing with replication: no lookup is needed to find the victim. */
public final class LocalReplicatedWorkStealingPolicy extends RandomStealingPolicy {
    public LocalReplicatedWorkStealingPolicy() {
        super(Steal.Victim.NEIGHBOUR, true);
    }

    @Override
    public String name() {
        return "lwsr";
    }

    @Override
    public String description() {
        return "an idle node copies a queued task from a node one hop away";
    }
}
