package org.ciranda.internal.policies.allocation;

import org.ciranda.task.policy.AllocationPolicy;

/** A task stays with the owner of its key. */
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
