package org.ciranda.comm;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/**
 * Ordered byte links between addresses, and the loop that they live on: what one writes to add a transport. Ciranda
 * runs TLS over the links, so they need neither encrypt nor admit.
 */
public interface Middleware {
    Loop loop();

    /**
     * Starts to accept links. Blocks, so it is not for the loop.
     *
     * @param address its port is 0 for any that is free
     * @return the port
     */
    int listen(InetSocketAddress address, Supplier<Endpoint> acceptor) throws IOException;

    /** Opens a link to {@code HOST:PORT}. If that fails the endpoint is closed without having been opened. */
    void connect(String address, Endpoint endpoint);

    /** Closes every link and ends the loop. Blocks, so it is not for the loop. */
    void close();

    /** Found by name through {@code ServiceLoader}. */
    interface Provider {
        String name();

        Middleware open();
    }

    /** A stream of bytes in each direction. */
    interface Link {
        /** Takes a copy of the bytes, to send at the next flush. */
        void write(ByteBuffer bytes);

        void flush();

        /** Whether there is room for more, without building a backlog that urgent frames would wait behind. */
        boolean isWritable();

        void close();
    }

    /** Our end of a link. Called on the loop. */
    interface Endpoint {
        void opened(Link link);

        /** The bytes are valid during the call alone. */
        void received(ByteBuffer bytes);

        void writable();

        void closed(String reason);
    }
}
