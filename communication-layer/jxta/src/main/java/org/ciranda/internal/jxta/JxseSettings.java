package org.ciranda.internal.jxta;

import static com.google.common.base.Preconditions.checkState;

import java.security.SecureRandom;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.jxta.endpoint.WireFormatMessageFactory;
import net.jxta.id.IDFactory;
import net.jxta.peer.PeerID;
import net.jxta.peergroup.PeerGroupID;

/** The library's settings, which it has once for the whole JVM. */
final class JxseSettings {
    private static final String UNSIGNED = "net.jxta.endpoint.WireFormatMessageFactory.CBJX_DISABLE";

    /** Held, since a logger that is collected forgets its level. */
    private static final List<Logger> LOGGERS =
            List.of(Logger.getLogger("net.jxta"), Logger.getLogger("org.jboss.netty"));

    private JxseSettings() {}

    /** Called before any other use of the library. */
    static void configure() {
        // It would print a stack trace for each stranger. A link says for itself why it ended.
        LOGGERS.stream().filter(logger -> logger.getLevel() == null).forEach(logger -> logger.setLevel(Level.OFF));
        // Its RSA signature on each message admits anybody's certificate, and so adds nothing to TLS.
        System.getProperties().putIfAbsent(UNSIGNED, "true");
        checkState(WireFormatMessageFactory.CBJX_DISABLE, "The jxta transport needs -D%s=true", UNSIGNED);
    }

    static PeerID newPeerId() {
        byte[] seed = new byte[16];
        new SecureRandom().nextBytes(seed);
        return IDFactory.newPeerID(PeerGroupID.worldPeerGroupID, seed);
    }
}
