package org.ciranda.internal.host;

import java.time.Duration;
import java.util.Optional;
import org.ciranda.task.policy.Sample;

/**
 * The limits within which an owner lends a machine.
 *
 * @param maxShare the share of the machine that all tasks together may use
 * @param hours when the machine is lent; empty for always
 * @param longestPause after this, a paused attempt is given up if another node takes tasks
 */
public record ResourceLimits(Sample.Share maxShare, Optional<LendingSchedule> hours, Duration longestPause) {
    public static final ResourceLimits WHOLE =
            new ResourceLimits(new Sample.Share(1, 1), Optional.empty(), Duration.ofHours(1));

    /** Whether only a part of the machine is lent, so that the tasks' use has to be measured. */
    boolean isPartial() {
        return maxShare.cpu() < 1 || maxShare.memory() < 1;
    }

    boolean allows(long time) {
        return hours.isEmpty() || hours.get().allows(time);
    }
}
