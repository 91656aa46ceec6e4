package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.ciranda.comm.Peer;
import org.ciranda.internal.membership.ConnectivityCheck;
import org.ciranda.internal.membership.ProbeResult;
import org.ciranda.internal.node.HomeFolder;
import org.ciranda.internal.node.LivePeer;
import org.ciranda.internal.node.PeerSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CheckupTest {
    @Test
    void aSitesOwnNodesDialEveryOtherAndAGuestsAreNotAsked(@TempDir Path folder) throws Exception {
        try (Lab lab = new Lab(folder.resolve("home"))) {
            Grid own = lab.node(1);
            Grid guest = lab.guest("guest").node(1);
            Lab.meet(own, guest);
            PeerSettings settings = new PeerSettings();
            settings.home = new HomeFolder(lab.home);
            try (LivePeer client =
                    LivePeer.client(settings, settings.home.invite().orElseThrow())) {
                ConnectivityCheck.Result result =
                        client.ask((done, failed) -> client.client().checkUp(List.of(), done, failed));

                assertThat(result.probes())
                        .hasSize(2)
                        .allMatch(probe -> probe.answered().isPresent());
                assertThat(result.asked()).map(Peer::address).containsExactly(address(own));
                assertThat(result.reports().get(result.asked().get(0)).probes())
                        .allMatch(probe -> probe.answered().isPresent())
                        .map(ProbeResult::address)
                        .containsExactly(address(guest));
            }
        }
    }

    private static String address(Grid node) {
        return node.self().orElseThrow().address();
    }
}
