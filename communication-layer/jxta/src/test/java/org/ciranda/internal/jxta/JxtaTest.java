package org.ciranda.internal.jxta;

import static com.google.common.primitives.Bytes.concat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import net.jxta.endpoint.EndpointAddress;
import net.jxta.endpoint.WireFormatMessageFactory;
import net.jxta.impl.endpoint.msgframing.MessagePackageHeader;
import net.jxta.impl.endpoint.msgframing.WelcomeMessage;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.testing.MiddlewareContract;
import org.junit.jupiter.api.Test;

class JxtaTest extends MiddlewareContract {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

    JxtaTest() {
        super(new JxtaProvider());
    }

    @Override
    protected String greeting() {
        return "(JXTAHELLO .*\r\n)?";
    }

    @Test
    void aGapEndsTheLink() throws Exception {
        try (Socket peer = welcomedPeer("tcp://127.0.0.1:0")) {
            send(peer, body(0, "first"));
            send(peer, body(2, "third"));

            assertThat(received.take()).isEqualTo("first");
            assertThat(received.take()).isEqualTo("closed: a message was lost");
            assertThat(readUntilClosed(peer)).isEmpty();
            assertThat(received).isEmpty();
        }
    }

    @Test
    void anOversizedFrameIsRefusedOnItsHeaderAlone() throws Exception {
        try (Socket peer = welcomedPeer("tcp://127.0.0.1:0")) {
            peer.getOutputStream().write(header(1 << 20));

            assertThat(received.take()).isEqualTo("closed: it sent a frame that is too large");
            assertThat(readUntilClosed(peer)).isEmpty();
        }
    }

    @Test
    void anElementThatClaimsMoreThanItsFrameHoldsIsRefused() throws Exception {
        byte[] body = body(0, "tail");
        ByteBuffer.wrap(body).putInt(body.length - "tail".length() - Integer.BYTES, 1 << 30);
        try (Socket peer = welcomedPeer("tcp://127.0.0.1:0")) {
            send(peer, body);

            assertThat(received.take()).isEqualTo("closed: it does not speak our protocol");
        }
    }

    @Test
    void answersGoOverThePeersOwnConnectionWhateverAddressItGives() throws Exception {
        try (ServerSocket bystander = new ServerSocket(0, 1, LOOPBACK);
                Socket peer = welcomedPeer("tcp://127.0.0.1:" + bystander.getLocalPort())) {
            send(peer, body(0, "echo"));
            send(peer, body(9, "a gap, to end the link"));

            assertThat(new String(readUntilClosed(peer), ISO_8859_1)).contains("jxmg", "echo");
            bystander.setSoTimeout(100);
            assertThatThrownBy(bystander::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    /** Connects a raw socket to a middleware without TLS, which records what it receives and echoes the text "echo". */
    private Socket welcomedPeer(String ownAddress) throws IOException {
        int port = open().listen(new InetSocketAddress(LOOPBACK, 0), Listener::new);
        Socket socket = new Socket(LOOPBACK, port);
        new WelcomeMessage(
                        new EndpointAddress("tcp://127.0.0.1:" + port),
                        new EndpointAddress(ownAddress),
                        JxseSettings.newPeerId(),
                        false)
                .sendToStream(socket.getOutputStream());
        assertThat(new WelcomeMessage(socket.getInputStream()).getWelcomeString())
                .startsWith("JXTAHELLO");
        return socket;
    }

    private static byte[] body(long number, String text) throws IOException {
        return WireFormatMessageFactory.toWireExternal(
                        new Segment(number, Bytes.utf8(text)).toMessage(),
                        WireFormatMessageFactory.DEFAULT_WIRE_MIME,
                        null,
                        null)
                .getStream()
                .readAllBytes();
    }

    private static void send(Socket socket, byte[] body) throws IOException {
        socket.getOutputStream().write(concat(header(body.length), body));
    }

    private static byte[] header(long length) throws IOException {
        MessagePackageHeader header = new MessagePackageHeader();
        header.setContentLengthHeader(length);
        header.setContentTypeHeader(WireFormatMessageFactory.DEFAULT_WIRE_MIME);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        header.sendToStream(bytes);
        return bytes.toByteArray();
    }

    private final class Listener implements Middleware.Endpoint {
        private Middleware.Link link;

        @Override
        public void opened(Middleware.Link opened) {
            link = opened;
        }

        @Override
        public void received(ByteBuffer bytes) {
            String text = ISO_8859_1.decode(bytes.duplicate()).toString();
            received.add(text);
            if (text.equals("echo")) {
                link.write(bytes);
                link.flush();
            }
        }

        @Override
        public void writable() {}

        @Override
        public void closed(String reason) {
            received.add("closed: " + reason);
        }
    }
}
