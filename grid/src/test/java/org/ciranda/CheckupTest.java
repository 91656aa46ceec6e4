package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.ciranda.comm.Peer;
import org.ciranda.node.Home;
import org.ciranda.node.LivePeer;
import org.ciranda.node.Settings;
import org.ciranda.task.roster.Checkup;
import org.ciranda.task.roster.Dial;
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
            Settings settings = new Settings();
            settings.home = new Home(lab.home);
            try (LivePeer client =
                    LivePeer.client(settings, settings.home.invite().orElseThrow())) {
                Checkup.Result result =
                        client.ask((done, failed) -> client.submitter().checkUp(List.of(), done, failed));

                assertThat(result.dials())
                        .hasSize(2)
                        .allMatch(dial -> dial.answered().isPresent());
                assertThat(result.asked()).map(Peer::address).containsExactly(address(own));
                assertThat(result.examined().get(result.asked().get(0)).dials())
                        .allMatch(dial -> dial.answered().isPresent())
                        .map(Dial::address)
                        .containsExactly(address(guest));
            }
        }
    }

    private static String address(Grid node) {
        return node.self().orElseThrow().address();
    }
}
