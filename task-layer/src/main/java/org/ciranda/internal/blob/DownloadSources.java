package org.ciranda.internal.blob;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.ciranda.comm.Failure;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.FetchFailure;

/** The peers from which one download can still try to get its blob. */
final class DownloadSources {
    private final Predicate<Peer> silent;
    private final List<Peer> hints = new ArrayList<>();
    private final List<Peer> given = new ArrayList<>();
    private final Set<Peer> failed = new HashSet<>();
    private FetchFailure failure = new FetchFailure(FetchFailure.Kind.MISSING, "no node is known to have it");

    /** @param silent whether a peer has lately failed to answer. Such peers are tried last */
    DownloadSources(Predicate<Peer> silent) {
        this.silent = silent;
    }

    /** The latest sources go first, so that one job's bad ones cannot hold up another job that needs the same blob. */
    void add(List<Peer> sources) {
        given.removeAll(sources);
        given.addAll(0, sources);
        sources.forEach(failed::remove);
    }

    void hint(List<Peer> sources) {
        hints.addAll(sources);
    }

    /** @param turn spreads the pieces over the given sources; always 0 to keep to the first */
    Optional<Peer> choose(int turn) {
        Optional<Peer> hinted = hints.stream()
                .filter(peer -> !failed.contains(peer) && !silent.test(peer))
                .findFirst();
        if (hinted.isPresent()) {
            return hinted;
        }
        List<Peer> left = given.stream().filter(peer -> !failed.contains(peer)).toList();
        List<Peer> answering = left.stream().filter(silent.negate()).toList();
        return answering.isEmpty() ? left.stream().findFirst() : Optional.of(answering.get(turn % answering.size()));
    }

    boolean isHinted(Peer peer) {
        return hints.contains(peer);
    }

    boolean isHintedOrOnly(Peer peer) {
        return isHinted(peer) || given.size() == 1;
    }

    void failed(Peer peer, Failure why) {
        failed.add(peer);
        if (given.contains(peer) && failure.kind() == FetchFailure.Kind.MISSING) {
            failure = new FetchFailure(
                    why.kind() == Failure.Kind.REFUSED ? FetchFailure.Kind.MISSING : FetchFailure.Kind.UNREACHABLE,
                    peer + ": " + why.reason());
        }
    }

    /** Once none is left. */
    FetchFailure failure() {
        return failure;
    }
}
