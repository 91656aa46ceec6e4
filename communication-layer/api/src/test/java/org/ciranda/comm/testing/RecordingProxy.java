package org.ciranda.comm.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Relays one connection to a port on loopback, and keeps the bytes of both directions. */
final class RecordingProxy implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    RecordingProxy(int port) throws IOException {
        var unused = threads.submit(() -> {
            try (Socket near = server.accept();
                    Socket far = new Socket(InetAddress.getLoopbackAddress(), port)) {
                var unusedToo = threads.submit(() -> relay(far, near));
                return relay(near, far);
            }
        });
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    byte[] seen() {
        return seen.toByteArray();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdown();
    }

    private Void relay(Socket from, Socket to) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
            seen.write(buffer, 0, count);
            to.getOutputStream().write(buffer, 0, count);
        }
        return null;
    }
}
