package org.ciranda.internal.policies.courtesy;

import java.time.Duration;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Sample;

/** The policy {@code none}: never yields. It is for a machine that nobody sits at. */
public final class NoCourtesyPolicy implements CourtesyPolicy {
    @Override
    public String name() {
        return "none";
    }

    @Override
    public String description() {
        return "never yields to the machine's owner, and does not watch them";
    }

    @Override
    public boolean watches() {
        return false;
    }

    @Override
    public boolean yields(Sample sample, Sample.Share need) {
        return false;
    }

    @Override
    public boolean moves(Duration cost, boolean room) {
        return false;
    }
}
