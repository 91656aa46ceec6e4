package org.ciranda.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.ciranda.internal.os.Platform;

/** Tells this machine from others that share or clone its home. Blocks. */
final class MachineName {
    private MachineName() {}

    /**
     * The host's name, and its lowest hardware address that a maker gave it: clones often share the name, and the
     * addresses that software makes up do not last.
     */
    static String name() throws IOException {
        List<String> made = new ArrayList<>();
        for (NetworkInterface card : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            byte[] address = card.getHardwareAddress();
            if (address != null && address.length == 6 && (address[0] & 2) == 0) {
                made.add(HexFormat.of().formatHex(address, 3, 6));
            }
        }
        return made.isEmpty() ? host() : host() + "-" + Collections.min(made);
    }

    static String host() throws IOException {
        return Platform.CURRENT.hostName().replaceAll("\\..*|[^\\w-]", "");
    }

    /** For a job's spec, which other sites see. */
    static String alias() throws IOException {
        return Hashing.farmHashFingerprint64().hashString(name(), UTF_8).toString();
    }
}
