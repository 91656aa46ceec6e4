package org.ciranda.internal.trust;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;

/** The messages about sites. */
public interface SiteMessages {
    /** Sent to any node. Each side keeps the newer list. */
    @Tag(100)
    record CompareLists(SiteList list) implements Request<SiteList> {}

    /** Sent within a site: the sender's own shard, and the versions that it has of the others. */
    @Tag(101)
    record GossipRequest(LedgerShards.Shard shard, List<ShardVersion> knownVersions, long listVersion)
            implements Request<GossipReply> {}

    record ShardVersion(Id author, long version) {}

    record GossipReply(List<LedgerShards.Shard> shards, Optional<SiteList> list) {}

    /** To a node of one's own site. */
    @Tag(102)
    record ListSites() implements Request<Relations> {}

    record Relations(List<Relation> sites) {}

    /** @param account the sum over the shards of all the nodes of the site that was asked */
    record Relation(SiteList.Site site, SiteAccount account) {}

    /** From a site's owner, to one of its nodes. */
    @Tag(103)
    record SetTrust(String site, TrustChange trustChange) implements Request<Done> {}

    enum TrustChange {
        TRUST,
        DISTRUST,
        PARDON
    }
}
