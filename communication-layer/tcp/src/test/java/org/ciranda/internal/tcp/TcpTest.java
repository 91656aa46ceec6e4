package org.ciranda.internal.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.ciranda.comm.testing.EchoPeer;
import org.ciranda.comm.testing.MiddlewareContract;
import org.junit.jupiter.api.Test;

class TcpTest extends MiddlewareContract {
    TcpTest() {
        super(new TcpProvider());
    }

    @Test
    void aClientWithoutACertificateIsRefused() throws Exception {
        EchoPeer node = node();
        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null, null);
        roots.setCertificateEntry(
                "grid",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(grid.certificate().array())));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);

        try (SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port(node))) {
            assertThat(readUntilClosed(socket)).as("not even a greeting").isEmpty();
            assertThat(socket.getSession().getProtocol()).isIn("TLSv1.3", "NONE");
        }
        assertStillWorking(node);
    }
}
