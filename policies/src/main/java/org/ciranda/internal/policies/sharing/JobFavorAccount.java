package org.ciranda.internal.policies.sharing;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.SharingPolicy;

/**
 * What one job owes each site that ran its tasks. Sites are credited while the job runs, and the credit is corrected as
 * the mean task times become known.
 */
final class JobFavorAccount implements SharingPolicy.Tab {
    private static final class SiteTaskTimes {
        double seconds;
        long tasks;
        double credited;

        double mean() {
            return seconds / (double) tasks;
        }
    }

    private final Id own;
    private final Ledger ledger;
    private final FavorAccounting accounting;
    private final SiteTaskTimes home = new SiteTaskTimes();
    private final Map<Id, SiteTaskTimes> providers = new TreeMap<>();
    private boolean changed;

    JobFavorAccount(Id own, Ledger ledger, FavorAccounting accounting) {
        this.own = own;
        this.ledger = ledger;
        this.accounting = accounting;
    }

    @Override
    public void ran(Id site, double seconds, double cost) {
        SiteTaskTimes times = site.equals(own) ? home : providers.computeIfAbsent(site, unused -> new SiteTaskTimes());
        times.seconds += seconds;
        times.tasks++;
        changed = true;
    }

    @Override
    public void settle(boolean last) {
        if (!changed && !last) {
            return;
        }
        changed = false;
        providers.forEach((site, times) -> {
            OptionalDouble power =
                    home.tasks == 0 ? OptionalDouble.empty() : OptionalDouble.of(home.mean() / times.mean());
            double owed = times.seconds * accounting.factor(power, times.tasks, ledger.standing(site));
            ledger.credit(site, owed - times.credited);
            times.credited = owed;
            if (last && power.isPresent()) {
                ledger.learn(site, power.getAsDouble(), (double) times.tasks);
            }
        });
    }
}
