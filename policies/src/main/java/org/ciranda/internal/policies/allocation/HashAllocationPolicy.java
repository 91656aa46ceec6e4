package org.ciranda.internal.policies.allocation;

import org.ciranda.task.policy.AllocationPolicy;

/** The policy {@code hash}: a task runs on the node that owns its key, and is never stolen. */
public final class HashAllocationPolicy implements AllocationPolicy {
    @Override
    public String name() {
        return "hash";
    }

    @Override
    public String description() {
        return "a task stays with the owner of its key";
    }
}
