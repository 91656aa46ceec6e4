package org.ciranda.internal.policies.allocation;

import org.ciranda.task.policy.Steal;

/** The policy {@code ws}: an idle node takes a task out of another node's queue, so no work is done twice. */
public final class WorkStealingPolicy extends RandomStealingPolicy {
    public WorkStealingPolicy() {
        super(Steal.Victim.ANY, false);
    }

    @Override
    public String name() {
        return "ws";
    }

    @Override
    public String description() {
        return "an idle node takes a queued task from a node drawn from the whole grid";
    }
}
