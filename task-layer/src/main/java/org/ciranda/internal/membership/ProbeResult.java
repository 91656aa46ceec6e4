package org.ciranda.internal.membership;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.membership.MembershipMessages.GetNodeInfo;

/**
 * The result of trying to reach an address.
 *
 * @param failure empty if a node answered
 */
public record ProbeResult(String address, Optional<Peer> answered, String failure) {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Probes by address and not by peer. Otherwise a link that the other side opened would hide its firewall. */
    static void probeAll(Messenger messenger, Collection<String> addresses, Consumer<List<ProbeResult>> then) {
        List<ProbeResult> probes = new ArrayList<>();
        Runnable check = () -> {
            if (probes.size() == addresses.size()) {
                probes.sort(Comparator.comparing(ProbeResult::address));
                then.accept(probes);
            }
        };
        Consumer<ProbeResult> add = probe -> {
            probes.add(probe);
            check.run();
        };
        for (String address : addresses) {
            messenger.askAt(
                    address,
                    new GetNodeInfo(),
                    TIMEOUT,
                    (from, info) -> add.accept(new ProbeResult(address, Optional.of(from), "")),
                    failure -> add.accept(new ProbeResult(address, Optional.empty(), failure.reason())));
        }
        check.run();
    }
}
