package org.ciranda.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.ciranda.history.testing.MySqlServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseAddressTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://me:secret@127.0.0.1/grid",
                "jdbc:postgresql://127.0.0.1/grid?password=secret",
                "jdbc:mysql://me:secret@127.0.0.1",
                "jdbc:mysql://127.0.0.1/grid;password=secret",
                "jdbc:mysql://(host=127.0.0.1,password=secret)/grid",
                "jdbc:mysql://127.0.0.1/grid?password=%secret"
            })
    void aMalformedUrlIsNotRepeated(String url) {
        assertThatThrownBy(() -> DatabaseAddress.mysql(url, home, Map.of()))
                .isInstanceOf(HistoryException.class)
                .hasMessageContaining("URL")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://me:se/c@ret@127.0.0.1:3307/grid",
                "jdbc:mysql://127.0.0.1:3307/grid?PASSWORD=se@cr/et&user=me"
            })
    void theNameHoldsNoPassword(String url) {
        assertThat(DatabaseAddress.mysql(url, home, Map.of()).name()).isEqualTo("jdbc:mysql://127.0.0.1:3307/grid");
    }

    @Test
    void aMissingPasswordFileIsNamed() {
        Map<String, String> environment =
                Map.of("CIRANDA_DB_PASSWORD_FILE", home.resolve("nowhere").toString());

        assertThatThrownBy(() -> DatabaseAddress.mysql("jdbc:mysql://127.0.0.1/grid", home, environment))
                .hasMessageContaining("nowhere");
    }

    @Test
    void aServerThatIsDownIsAnErrorOnlyForThoseWhoAsk() throws IOException {
        String url = "jdbc:mysql://127.0.0.1:" + MySqlServer.freePort() + "/grid";
        try (History history = History.open(url + "?password=secret", home)) {
            assertThatThrownBy(history::check)
                    .hasMessageStartingWith("Cannot use the history in " + url + ": Connection refused");
        }
    }
}
