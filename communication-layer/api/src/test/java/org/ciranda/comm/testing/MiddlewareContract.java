package org.ciranda.comm.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.Peer;
import org.ciranda.comm.testing.End.Echo;
import org.ciranda.comm.testing.End.Ping;
import org.ciranda.internal.tls.Credential;
import org.ciranda.internal.tls.SecureTransport;
import org.ciranda.internal.tls.TlsIdentity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a real transport adds: TLS over a middleware, on loopback. */
public abstract class MiddlewareContract extends TransportContract {
    /** In milliseconds: less than a handshake is given. */
    private static final int WELL_BEFORE_ITS_TIME = 8_000;

    protected final Credential grid = Credential.newGrid();
    private final Credential site = grid.newSite("lab");
    private final Middleware.Provider provider;
    private final Set<Middleware> opened = new HashSet<>();
    private final Map<End, Middleware> middlewares = new HashMap<>();

    protected MiddlewareContract(Middleware.Provider provider) {
        this.provider = provider;
    }

    @AfterEach
    protected final void closeAll() {
        opened.forEach(Middleware::close);
        opened.clear();
    }

    @Test
    void aNodeFromAnotherGridIsRefused() {
        End node = node();
        Credential otherGrid = Credential.newGrid();
        Credential otherSite = otherGrid.newSite("lab");

        assertThatThrownBy(() -> await(start(otherGrid, otherSite, true).ask(node.self(), new Ping())))
                .hasMessageContaining("it belongs to another grid");
        // Also one that knows our grid's certificate, and so has no objection to us.
        assertThatThrownBy(() -> await(start(grid, otherSite, true).ask(node.self(), new Ping())))
                .hasMessageContaining("UNREACHABLE");
        assertStillWorking(node);
    }

    @Test
    void aSiteCannotMakeFurtherSites() {
        End node = node();

        assertThatThrownBy(() -> await(start(grid, site.newSite("mine"), false).ask(node.self(), new Ping())))
                .hasMessageContaining("UNREACHABLE");
        assertStillWorking(node);
    }

    @Test
    void aCertificateSaysWhichSiteAPeerIsOf() {
        End node = node();

        Peer seen = await(client().ask(node.self(), new Echo(Bytes.EMPTY))).sender();

        assertThat(seen.site()).isEqualTo(site.id());
        assertThatThrownBy(() -> await(client().ask(
                                new Peer(
                                        node.self().id(), grid.id(), node.self().address()),
                                new Ping())))
                .hasMessageContaining("another node listens there now");
    }

    @Test
    void aValueCannotBeReadOnTheWire() throws Exception {
        Bytes secret = Bytes.utf8("a secret input ".repeat(1000));
        try (Tap tap = new Tap(port(node()))) {
            assertThat(await(client().ask(Peer.at(tap.address()), new Echo(secret)))
                            .bytes())
                    .isEqualTo(secret);

            assertThat(new String(tap.seen(), ISO_8859_1))
                    .hasSizeGreaterThan(2 * secret.size())
                    .doesNotContain("secret");
        }
    }

    @Test
    void randomBytesAreRefused() throws Exception {
        End node = node();
        for (int seed = 0; seed < 20; seed++) {
            byte[] noise = new byte[40_000];
            new Random(seed).nextBytes(noise);
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port(node))) {
                socket.setSoTimeout(WELL_BEFORE_ITS_TIME);
                socket.getOutputStream().write(noise);
                assertThat(new String(heardUntilClosed(socket), ISO_8859_1)).matches(greeting());
            } catch (SocketException closedWhileWriting) {
                // That is a refusal too.
            }
        }
        assertStillWorking(node);
    }

    @Test
    void connectionsThatNeverShakeHandsCannotCrowdOthersOut() throws Exception {
        End node = node();
        List<Socket> idle = new ArrayList<>();
        try {
            for (int i = 0; i < 300; i++) {
                idle.add(new Socket(InetAddress.getLoopbackAddress(), port(node)));
            }
            idle.get(0).setSoTimeout(WELL_BEFORE_ITS_TIME);
            assertThat(new String(heardUntilClosed(idle.get(0)), ISO_8859_1))
                    .as("the oldest is closed")
                    .matches(greeting());
            assertStillWorking(node);
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void aPeerThatReadsNothingHoldsTheSenderBackAndLosesNothing() throws Exception {
        Middleware sender = open();
        Middleware receiver = open();
        Flood flood = new Flood();
        Drain drain = new Drain();
        int port = receiver.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), () -> drain);
        sender.connect("127.0.0.1:" + port, flood);
        drain.frozen.get();

        long before;
        do {
            before = flood.written.get();
            Thread.sleep(100);
        } while (flood.written.get() > before);
        drain.thaw.complete(null);

        assertThat(before).as("what the system's buffers take").isLessThan(Flood.TOTAL / 2);
        assertThat(drain.all.get()).isEqualTo(Flood.TOTAL);
    }

    @Test
    void aBusyPortIsAnError() {
        InetSocketAddress busy = new InetSocketAddress(InetAddress.getLoopbackAddress(), port(node()));

        assertThatThrownBy(() -> open().listen(busy, Drain::new))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("already in use");
    }

    @Test
    void noThreadOutlivesClosing() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        await(client().ask(node().self(), new Ping()));
        Set<Thread> started = Sets.difference(Thread.getAllStackTraces().keySet(), before);

        closeAll();

        assertThat(started).isNotEmpty().allSatisfy(thread -> {
            thread.join(WELL_BEFORE_ITS_TIME);
            assertThat(thread.isAlive()).as(thread.getName()).isFalse();
        });
    }

    @Override
    protected final End node() {
        return start(grid, site, true);
    }

    @Override
    protected final End client() {
        return start(grid, site, false);
    }

    @Override
    protected final void kill(End end) {
        opened.remove(middlewares.get(end));
        middlewares.get(end).close();
    }

    @Override
    protected final <T> T await(CompletableFuture<T> result) {
        try {
            return result.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A pattern for all that a stranger may hear. */
    protected String greeting() {
        return "";
    }

    protected final Middleware open() {
        Middleware middleware = provider.open();
        opened.add(middleware);
        return middleware;
    }

    protected final void assertStillWorking(End node) {
        assertThat(node.pings).hasValue(0);
        await(client().ask(node.self(), new Ping()));
        assertThat(node.pings).hasValue(1);
    }

    protected static int port(End node) {
        return HostAndPort.fromString(node.self().address()).getPort();
    }

    protected static byte[] heardUntilClosed(Socket socket) throws SocketTimeoutException {
        ByteArrayOutputStream heard = new ByteArrayOutputStream();
        try {
            socket.getInputStream().transferTo(heard);
        } catch (SocketTimeoutException stillOpen) {
            throw stillOpen;
        } catch (IOException reset) {
            // That is an end too.
        }
        return heard.toByteArray();
    }

    private End start(Credential trusted, Credential issuer, boolean listens) {
        Middleware middleware = open();
        SecureTransport transport = new SecureTransport(
                middleware, new TlsIdentity(trusted.certificate(), issuer.certificate(), issuer.newPeer()));
        try {
            if (listens) {
                transport.listen(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), port -> "127.0.0.1:" + port);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        End end = new End(middleware.loop(), transport);
        middlewares.put(end, middleware);
        await(end.started);
        return end;
    }

    /** Writes for as long as the link has room. */
    private static final class Flood implements Middleware.Endpoint {
        static final long TOTAL = 128 << 20;

        final AtomicLong written = new AtomicLong();
        private final ByteBuffer record = ByteBuffer.allocate(16 << 10);
        private Middleware.Link link;

        @Override
        public void opened(Middleware.Link opened) {
            link = opened;
            writable();
        }

        @Override
        public void writable() {
            while (written.get() < TOTAL && link.isWritable()) {
                link.write(record.clear());
                written.addAndGet(record.capacity());
            }
            link.flush();
        }

        @Override
        public void received(ByteBuffer bytes) {}

        @Override
        public void closed(String reason) {}
    }

    /** Stops its loop at the first bytes, until it is thawed. */
    private static final class Drain implements Middleware.Endpoint {
        final CompletableFuture<Void> frozen = new CompletableFuture<>();
        final CompletableFuture<Void> thaw = new CompletableFuture<>();
        final CompletableFuture<Long> all = new CompletableFuture<>();
        private long count;

        @Override
        public void opened(Middleware.Link link) {}

        @Override
        public void writable() {}

        @Override
        public void received(ByteBuffer bytes) {
            frozen.complete(null);
            thaw.join();
            count += bytes.remaining();
            if (count >= Flood.TOTAL) {
                all.complete(count);
            }
        }

        @Override
        public void closed(String reason) {
            all.complete(count);
        }
    }
}
