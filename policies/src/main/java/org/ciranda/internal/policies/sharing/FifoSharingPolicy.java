package org.ciranda.internal.policies.sharing;

import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.SharingPolicy;

/** The policy {@code fifo}: a free slot goes to the site whose job came first. */
public final class FifoSharingPolicy implements SharingPolicy {
    @Override
    public String name() {
        return "fifo";
    }

    @Override
    public String description() {
        return "a free slot goes to the site whose job came first";
    }

    @Override
    public Id choose(Id own, List<Id> waiting, Ledger ledger) {
        return waiting.get(0);
    }
}
