package org.ciranda.task.roster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.task.roster.RosterMessages.Describe;

/**
 * What came of dialling an address.
 *
 * @param failure empty if a node answered
 */
public record Dial(String address, Optional<Peer> answered, String failure) {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** By address and not by peer, or a link that the other side opened would hide its firewall. */
    static void all(Messenger messenger, Collection<String> addresses, Consumer<List<Dial>> then) {
        List<Dial> dials = new ArrayList<>();
        Runnable check = () -> {
            if (dials.size() == addresses.size()) {
                dials.sort(Comparator.comparing(Dial::address));
                then.accept(dials);
            }
        };
        Consumer<Dial> add = dial -> {
            dials.add(dial);
            check.run();
        };
        for (String address : addresses) {
            messenger.askAt(
                    address,
                    new Describe(),
                    PATIENCE,
                    (from, info) -> add.accept(new Dial(address, Optional.of(from), "")),
                    failure -> add.accept(new Dial(address, Optional.empty(), failure.reason())));
        }
        check.run();
    }
}
