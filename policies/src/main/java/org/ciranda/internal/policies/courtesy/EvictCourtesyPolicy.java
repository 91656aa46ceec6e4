package org.ciranda.internal.policies.courtesy;

import java.time.Duration;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Sample;

/** The policy {@code evict}: moves tasks away at every burst of the owner's load, as most desktop grids do. */
public final class EvictCourtesyPolicy implements CourtesyPolicy {
    @Override
    public String name() {
        return "evict";
    }

    @Override
    public String description() {
        return "moves tasks away whenever the machine's owner needs it";
    }

    @Override
    public boolean yields(Sample sample, Sample.Share need) {
        return sample.isBurst(need);
    }

    @Override
    public boolean moves(Duration cost, boolean room) {
        return true;
    }
}
