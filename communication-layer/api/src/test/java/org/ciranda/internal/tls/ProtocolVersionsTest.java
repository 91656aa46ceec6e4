package org.ciranda.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ProtocolVersionsTest {
    @Test
    void peersWhoseRangesOverlapAgreeOnTheNewestInBoth() throws IOException {
        ProtocolVersions older = new ProtocolVersions(4, 3);
        ProtocolVersions newer = new ProtocolVersions(6, 4);

        assertThat(older.agreeWith(newer)).isEqualTo(4);
        assertThat(newer.agreeWith(older)).isEqualTo(4);
    }

    @Test
    void peersWithNoVersionInCommonSayWhichToUpgrade() {
        ProtocolVersions older = new ProtocolVersions(2, 2);
        ProtocolVersions newer = new ProtocolVersions(4, 3);

        assertThatThrownBy(() -> newer.agreeWith(older))
                .hasMessage("it speaks version 2 of the protocol, and we speak versions 3 to 4: upgrade Ciranda there");
        assertThatThrownBy(() -> older.agreeWith(newer)).hasMessageEndingWith("upgrade Ciranda here");
    }
}
