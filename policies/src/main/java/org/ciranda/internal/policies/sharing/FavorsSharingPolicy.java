package org.ciranda.internal.policies.sharing;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.Parameters;
import org.ciranda.task.policy.Policy;
import org.ciranda.task.policy.SharingPolicy;

/**
 * The Network of Favors (Santos 2005). A site's own tasks come first, and then those of the site that it owes most. The
 * parameter names the {@link FavorAccounting}, as in {@code favors:time}.
 */
public class FavorsSharingPolicy implements SharingPolicy {
    private final FavorAccounting accounting;

    public FavorsSharingPolicy() {
        this(FavorAccounting.HISTORY);
    }

    private FavorsSharingPolicy(FavorAccounting accounting) {
        this.accounting = accounting;
    }

    @Override
    public String name() {
        return "favors";
    }

    @Override
    public String description() {
        return "own tasks first, then the site that is owed most; accounted by time, relative or history (the default)";
    }

    @Override
    public Policy with(Parameters parameters) {
        List<FavorAccounting> named = Stream.of(FavorAccounting.values())
                .filter(each -> parameters.has(each.name().toLowerCase(Locale.ROOT)))
                .toList();
        checkArgument(named.size() <= 1, "The policy favors takes one accounting");
        return named.isEmpty() ? this : new FavorsSharingPolicy(named.get(0));
    }

    @Override
    public Id choose(Id own, List<Id> waiting, Ledger ledger) {
        return waiting.contains(own)
                ? own
                : Collections.max(
                        waiting,
                        Comparator.comparingDouble(site -> ledger.standing(site).balance()));
    }

    @Override
    public boolean preempts() {
        return true;
    }

    @Override
    public void gave(Id site, double seconds, Ledger ledger) {
        ledger.debit(site, seconds);
    }

    @Override
    public Tab tab(Id own, Ledger ledger) {
        return new JobFavorAccount(own, ledger, accounting);
    }
}
