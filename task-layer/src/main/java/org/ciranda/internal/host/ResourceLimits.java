package org.ciranda.internal.host;

import java.time.Duration;
import java.util.Optional;
import org.ciranda.task.policy.Sample;

/**
 * The limits on which an owner lends a machine.
 *
 * @param maxShare what the tasks may take of it together
 * @param hours absent for all
 * @param longestPause after this, a paused attempt is given up if another node takes tasks
 */
public record ResourceLimits(Sample.Share maxShare, Optional<LendingSchedule> hours, Duration longestPause) {
    public static final ResourceLimits WHOLE =
            new ResourceLimits(new Sample.Share(1, 1), Optional.empty(), Duration.ofHours(1));

    /** Whether keeping to it takes watching the tasks. */
    boolean isPartial() {
        return maxShare.cpu() < 1 || maxShare.memory() < 1;
    }

    boolean allows(long time) {
        return hours.isEmpty() || hours.get().allows(time);
    }
}
