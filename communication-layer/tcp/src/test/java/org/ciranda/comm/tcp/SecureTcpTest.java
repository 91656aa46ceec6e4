package org.ciranda.comm.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Message;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.tls.Credential;
import org.ciranda.comm.tls.Identity;
import org.ciranda.comm.tls.SecureTransport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The messenger, TLS and TCP together, on loopback. */
@Timeout(60)
class SecureTcpTest {
    record Echo(Bytes bytes) implements Request<Echoed> {}

    record Echoed(Peer sender, Bytes bytes) {}

    record Ping() implements Request<Done>, Message.Urgent {}

    record Ignored() implements Request<Done> {}

    private static final Duration LONG = Duration.ofSeconds(30);

    private final Credential grid = Credential.newGrid();
    private final Credential site = grid.newSite("lab");
    private final List<End> ends = new ArrayList<>();
    private final End node = new End(grid, site, true);

    @AfterEach
    void close() {
        ends.forEach(end -> end.middleware.close());
    }

    @Test
    void aClientIsKnownByItsCertificatesAndAnsweredOverItsOwnLink() throws Exception {
        End client = new End(grid, site, false);

        Echoed echoed = client.ask(Peer.at(node.self().address()), new Echo(Bytes.utf8("hello")), LONG)
                .get();

        assertThat(echoed).isEqualTo(new Echoed(client.self(), Bytes.utf8("hello")));
        assertThat(echoed.sender().site()).isEqualTo(site.id());
    }

    @Test
    void aHeartbeatOvertakesALargeValue() throws Exception {
        End other = new End(grid, site, true);
        byte[] large = new byte[8 << 20];
        new Random(1).nextBytes(large);
        CountDownLatch both = new CountDownLatch(1);
        other.middleware.loop().execute(() -> Uninterruptibles.awaitUninterruptibly(both));

        CompletableFuture<Echoed> echo = other.ask(node.self(), new Echo(Bytes.wrap(large)), LONG);
        CompletableFuture<Boolean> overtook =
                other.ask(node.self(), new Ping(), LONG).thenApply(done -> !echo.isDone());
        both.countDown();

        assertThat(overtook.get()).isTrue();
        assertThat(echo.get().bytes()).isEqualTo(Bytes.wrap(large));
    }

    @Test
    void aRequestThatIsNotAnsweredTimesOut() {
        assertThatThrownBy(() -> new End(grid, site, false)
                        .ask(node.self(), new Ignored(), Duration.ofMillis(200))
                        .get())
                .hasMessageContaining("TIMED_OUT");
    }

    @Test
    void aNodeFromAnotherGridIsRefused() throws Exception {
        Credential otherGrid = Credential.newGrid();
        Credential otherSite = otherGrid.newSite("lab");

        assertThatThrownBy(() -> new End(otherGrid, otherSite, true)
                        .ask(node.self(), new Ping(), LONG)
                        .get())
                .hasMessageContaining("it belongs to another grid");
        // Also one that knows our grid's certificate, and so has no objection to us.
        assertThatThrownBy(() -> new End(grid, otherSite, true)
                        .ask(node.self(), new Ping(), LONG)
                        .get())
                .hasMessageContaining("UNREACHABLE");
        assertStillWorking();
    }

    @Test
    void aSiteCannotMakeFurtherSites() throws Exception {
        assertThatThrownBy(() -> new End(grid, site.newSite("mine"), false)
                        .ask(node.self(), new Ping(), LONG)
                        .get())
                .hasMessageContaining("UNREACHABLE");
        assertStillWorking();
    }

    @Test
    void aClientWithoutACertificateIsRefused() throws Exception {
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
                (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), node.port())) {
            assertThat(heardUntilClosed(socket)).as("not even a greeting").isZero();
            assertThat(socket.getSession().getProtocol()).isIn("TLSv1.3", "NONE");
        }
        assertStillWorking();
    }

    @Test
    void randomBytesAreRefused() throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            byte[] noise = new byte[40_000];
            new Random(seed).nextBytes(noise);
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), node.port())) {
                socket.getOutputStream().write(noise);
                assertThat(heardUntilClosed(socket)).isZero();
            } catch (SocketException closedWhileWriting) {
                // That is a refusal too.
            }
        }
        assertStillWorking();
    }

    @Test
    void connectionsThatNeverShakeHandsCannotCrowdOthersOut() throws Exception {
        List<Socket> idle = new ArrayList<>();
        try {
            for (int i = 0; i < 300; i++) {
                idle.add(new Socket(InetAddress.getLoopbackAddress(), node.port()));
            }
            idle.get(0).setSoTimeout(8_000);
            assertThat(idle.get(0).getInputStream().read())
                    .as("the oldest is closed, well before its time is up")
                    .isEqualTo(-1);
            assertStillWorking();
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void nothingGoesToAnotherNodeThatHasTakenAnAddressOver() {
        Peer former = new Peer(new Id(1, 2, 3), site.id(), node.self().address());

        assertThatThrownBy(() ->
                        new End(grid, site, false).ask(former, new Ping(), LONG).get())
                .hasMessageContaining("another node listens there now");
        assertThat(node.pings).hasValue(0);
    }

    private void assertStillWorking() throws Exception {
        assertThat(node.pings).hasValue(0);
        new End(grid, site, false).ask(node.self(), new Ping(), LONG).get();
        assertThat(node.pings).hasValue(1);
    }

    private static int heardUntilClosed(Socket socket) {
        int heard = 0;
        try {
            while (socket.getInputStream().read() >= 0) {
                heard++;
            }
        } catch (IOException reset) {
            return heard;
        }
        return heard;
    }

    private final class End {
        final Middleware middleware = new TcpProvider().open();
        final AtomicInteger pings = new AtomicInteger();
        final Messenger messenger;

        End(Credential trusted, Credential issuer, boolean listens) {
            ends.add(this);
            SecureTransport transport = new SecureTransport(
                    middleware, new Identity(trusted.certificate(), issuer.certificate(), issuer.newPeer()));
            messenger = new Messenger(middleware.loop(), transport, new Random(1));
            messenger.serve(Echo.class, (from, echo, reply) -> reply.send(new Echoed(from, echo.bytes())));
            messenger.serve(Ignored.class, (from, ignored, reply) -> {});
            messenger.serve(Ping.class, (from, ping, reply) -> {
                pings.incrementAndGet();
                reply.send(new Done());
            });
            try {
                if (listens) {
                    transport.listen(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), port -> "127.0.0.1:" + port);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            CompletableFuture.runAsync(() -> transport.start(messenger), middleware.loop())
                    .join();
        }

        Peer self() {
            return messenger.self();
        }

        int port() {
            return HostAndPort.fromString(self().address()).getPort();
        }

        <R extends Record> CompletableFuture<R> ask(Peer to, Request<R> request, Duration deadline) {
            CompletableFuture<R> reply = new CompletableFuture<>();
            middleware
                    .loop()
                    .execute(() -> messenger.ask(
                            to,
                            request,
                            deadline,
                            reply::complete,
                            failure -> reply.completeExceptionally(new IOException(failure.toString()))));
            return reply;
        }
    }
}
