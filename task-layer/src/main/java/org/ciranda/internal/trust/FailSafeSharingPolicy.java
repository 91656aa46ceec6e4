package org.ciranda.internal.trust;

import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.internal.os.FatalErrors;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.SharingPolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Guards against a sharing policy that throws. The policy belongs to the node, so there is no job to fail. Instead, the
 * node serves the site that came first.
 */
public final class FailSafeSharingPolicy implements SharingPolicy {
    private static final Logger LOG = LoggerFactory.getLogger(FailSafeSharingPolicy.class);

    private final SharingPolicy policy;
    private final boolean preempts;
    private boolean warned;

    public FailSafeSharingPolicy(SharingPolicy policy) {
        this.policy = policy;
        this.preempts = policy.preempts();
    }

    @Override
    public String name() {
        return policy.name();
    }

    @Override
    public String description() {
        return policy.description();
    }

    @Override
    public Id choose(Id own, List<Id> waiting, Ledger ledger) {
        try {
            Id chosen = policy.choose(own, waiting, ledger);
            checkState(waiting.contains(chosen), "it chose a site that is not waiting");
            return chosen;
        } catch (RuntimeException | Error e) {
            FatalErrors.rethrowIfFatal(e);
            warn(e);
            return waiting.get(0);
        }
    }

    @Override
    public boolean preempts() {
        return preempts;
    }

    @Override
    public void gave(Id site, double seconds, Ledger ledger) {
        try {
            policy.gave(site, seconds, ledger);
        } catch (RuntimeException | Error e) {
            FatalErrors.rethrowIfFatal(e);
            warn(e);
        }
    }

    @Override
    public Tab tab(Id own, Ledger ledger) {
        try {
            return policy.tab(own, ledger);
        } catch (RuntimeException | Error e) {
            FatalErrors.rethrowIfFatal(e);
            warn(e);
            return SharingPolicy.super.tab(own, ledger);
        }
    }

    private void warn(Throwable thrown) {
        if (!warned) {
            warned = true;
            LOG.warn("The sharing policy {} threw, so sites are served in the order that they came", name(), thrown);
        }
    }
}
