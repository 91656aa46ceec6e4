package org.ciranda.internal.policies.allocation;

import org.ciranda.task.policy.Steal;

/** The policy {@code wsr}: an idle node copies a queued task. The original stays queued, and the first result wins. */
public final class ReplicatedWorkStealingPolicy extends RandomStealingPolicy {
    public ReplicatedWorkStealingPolicy() {
        super(Steal.Victim.ANY, true);
    }

    @Override
    public String name() {
        return "wsr";
    }

    @Override
    public String description() {
        return "an idle node copies a queued task from a node drawn from the whole grid";
    }
}
