package org.ciranda.internal.policies.sharing;

import java.util.OptionalDouble;
import org.ciranda.task.policy.Standing;

/** How a site values the time that another site spent on its tasks. */
enum FavorAccounting {
    /** The time itself. Slow machines earn more. */
    TIME,

    /** The time × the provider's relative power in this job; 1 if no task ran at home. */
    RELATIVE,

    /** The same, with the power averaged over all jobs so far, weighted by their tasks. */
    HISTORY;

    /** @param power in this job, over so many tasks; empty if none ran at home to compare with */
    double factor(OptionalDouble power, long tasks, Standing provider) {
        return switch (this) {
            case TIME -> 1;
            case RELATIVE -> power.orElse(1);
            case HISTORY ->
                power.isEmpty()
                        ? provider.power()
                        : (provider.power() * provider.tasks() + power.getAsDouble() * (double) tasks)
                                / (provider.tasks() + (double) tasks);
        };
    }
}
