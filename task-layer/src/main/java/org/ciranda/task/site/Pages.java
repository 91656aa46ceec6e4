package org.ciranda.task.site;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.jspecify.annotations.Nullable;

/** A site's pooled record: a page from each of its nodes, which only that node writes. Every node folds them in one order. */
public final class Pages {
    public record Page(Peer author, long version, List<Account> accounts) {}

    private final Peer self;
    private final Map<Id, Account> own = new TreeMap<>();
    private final Map<Id, Page> others = new TreeMap<>();
    private @Nullable Map<Id, Account> folded;
    private long version;

    Pages(Peer self) {
        this.self = self;
    }

    /** All nodes' accounts of a site together. */
    Account pooled(Id site) {
        Account rest = folded().getOrDefault(site, Account.blank(site));
        Account ours = own.get(site);
        return ours == null ? rest : rest.plus(ours);
    }

    void write(Id site, UnaryOperator<Account> change) {
        own.put(site, change.apply(own.getOrDefault(site, Account.blank(site))));
    }

    /** Makes a new version of our page, to be stored before anybody sees it. */
    Page turn() {
        return new Page(self, ++version, List.copyOf(own.values()));
    }

    Collection<Page> others() {
        return others.values();
    }

    /** Returns whether it was news. */
    boolean merge(Page page) {
        if (page.author().id().equals(self.id())) {
            boolean newer = page.version() > version;
            if (newer) {
                version = page.version();
                page.accounts().forEach(account -> own.put(account.site(), account));
            }
            return newer;
        }
        Page had = others.get(page.author().id());
        if (had != null && had.version() >= page.version()) {
            return false;
        }
        others.put(page.author().id(), page);
        folded = null;
        return true;
    }

    private Map<Id, Account> folded() {
        if (folded == null) {
            Map<Id, Account> sums = new HashMap<>();
            others.values()
                    .forEach(page ->
                            page.accounts().forEach(account -> sums.merge(account.site(), account, Account::plus)));
            folded = sums;
        }
        return folded;
    }
}
