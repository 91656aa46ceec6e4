package org.ciranda.internal.trust;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Request;
import org.ciranda.task.policy.Standing;

/** The messages about sites. */
public interface SiteMessages {
    /** Sent to any node. Each side keeps the newer list. */
    record CompareLists(SiteList list) implements Request<SiteList> {}

    /** Sent within a site: the sender's own shard, and the versions that it has of the others. */
    record GossipRequest(LedgerShards.Shard shard, List<ShardVersion> knownVersions, long listVersion)
            implements Request<GossipReply> {}

    record ShardVersion(Id author, long version) {}

    record GossipReply(List<LedgerShards.Shard> shards, Optional<SiteList> list) {}

    /** To a node of one's own site. */
    record ListSites() implements Request<Relations> {}

    record Relations(List<Relation> sites) {}

    record Relation(SiteList.Site site, Standing standing) {}

    /** From a site's owner, to one of its nodes. */
    record SetTrust(String site, TrustChange trustChange) implements Request<Done> {}

    enum TrustChange {
        TRUST,
        DISTRUST,
        PARDON
    }
}
