package org.ciranda.internal.trust;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.jspecify.annotations.Nullable;

/**
 * A site's ledger: one shard for each of its nodes, which only that node writes. Every node sums the other nodes'
 * shards in the order of their ids.
 */
public final class LedgerShards {
    public record Shard(Peer author, long version, List<SiteAccount> accounts) {}

    private final Peer self;
    private final Map<Id, SiteAccount> own = new TreeMap<>();
    private final Map<Id, Shard> others = new TreeMap<>();
    private @Nullable Map<Id, SiteAccount> othersTotal;
    private long version;

    LedgerShards(Peer self) {
        this.self = self;
    }

    /** The sum of all nodes' accounts of a site. */
    SiteAccount total(Id site) {
        SiteAccount rest = othersTotal().getOrDefault(site, SiteAccount.empty(site));
        SiteAccount ours = own.get(site);
        return ours == null ? rest : rest.plus(ours);
    }

    void write(Id site, UnaryOperator<SiteAccount> change) {
        own.put(site, change.apply(own.getOrDefault(site, SiteAccount.empty(site))));
    }

    /** Makes a new version of our shard. It must be stored before another node sees it. */
    Shard nextVersion() {
        return new Shard(self, ++version, List.copyOf(own.values()));
    }

    Collection<Shard> others() {
        return others.values();
    }

    /** Keeps a shard if it is newer than the one we have from its author, and returns whether it was. */
    boolean merge(Shard shard) {
        if (shard.author().id().equals(self.id())) {
            boolean newer = shard.version() > version;
            if (newer) {
                version = shard.version();
                shard.accounts().forEach(account -> own.put(account.site(), account));
            }
            return newer;
        }
        Shard had = others.get(shard.author().id());
        if (had != null && had.version() >= shard.version()) {
            return false;
        }
        others.put(shard.author().id(), shard);
        othersTotal = null;
        return true;
    }

    private Map<Id, SiteAccount> othersTotal() {
        if (othersTotal == null) {
            Map<Id, SiteAccount> sums = new HashMap<>();
            others.values()
                    .forEach(shard -> shard.accounts()
                            .forEach(account -> sums.merge(account.site(), account, SiteAccount::plus)));
            othersTotal = sums;
        }
        return othersTotal;
    }
}
