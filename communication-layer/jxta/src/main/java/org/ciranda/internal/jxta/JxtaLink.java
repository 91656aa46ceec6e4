package org.ciranda.internal.jxta;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Middleware;

/**
 * Builds an ordered byte stream on JXTA's messages, which may be lost. It cuts the bytes into numbered segments, and
 * closes the link if one is missing. Used on the loop alone.
 */
final class JxtaLink implements Middleware.Link {
    /** How many segments may wait for the socket. */
    private static final int WINDOW = 4;

    /** Leaves room for one more TLS record in the same segment. */
    private static final int MAX_UNSENT_BYTES = Segment.MAX_BYTES - (17 << 10);

    private final JxtaConnection connection;
    private final Middleware.Endpoint endpoint;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private long sent;
    private long dequeued;
    private long received;
    private boolean welcomed;
    private boolean closed;

    JxtaLink(JxtaConnection connection, Middleware.Endpoint endpoint) {
        this.connection = connection;
        this.endpoint = endpoint;
    }

    @Override
    public void write(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        unsent.writeBytes(copy);
    }

    @Override
    public void flush() {
        if (!welcomed || closed) {
            return;
        }
        byte[] all = unsent.toByteArray();
        unsent.reset();
        for (int from = 0; from < all.length; from += Segment.MAX_BYTES) {
            int to = Math.min(all.length, from + Segment.MAX_BYTES);
            connection.send(new Segment(sent++, Bytes.wrap(Arrays.copyOfRange(all, from, to))));
        }
    }

    @Override
    public boolean isWritable() {
        return welcomed && !closed && sent - dequeued < WINDOW && unsent.size() < MAX_UNSENT_BYTES;
    }

    @Override
    public void close() {
        ended("we closed it");
    }

    /** Called before JXTA's welcome, so that the limits on handshakes also apply to a peer that never sends one. */
    void connected() {
        endpoint.opened(this);
    }

    void welcomed() {
        welcomed = true;
        flush();
        endpoint.writable();
    }

    /** A segment has moved from JXTA's queue to the socket's. */
    void segmentDequeued() {
        dequeued++;
        if (isWritable()) {
            endpoint.writable();
        }
    }

    void arrived(Segment segment) {
        if (segment.number() != received++) {
            ended("a message was lost");
        } else if (!closed) {
            endpoint.received(ByteBuffer.wrap(segment.bytes().array()));
        }
    }

    void ended(String reason) {
        if (!closed) {
            closed = true;
            connection.close();
            endpoint.closed(reason);
        }
    }
}
