package org.ciranda.internal.worker;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.ciranda.internal.wire.Wire;
import org.ciranda.internal.worker.WorkerMessages.FromWorker;
import org.ciranda.internal.worker.WorkerMessages.ToWorker;

/**
 * The socket between a node and a worker process. One thread may send while another receives. Both block, and neither
 * may be a task's thread, because an interrupt closes a channel.
 */
final class WorkerLink implements Closeable {
    /** The JDK copies each transfer through a native buffer of the same size, and caches that buffer. */
    private static final int MAX_TRANSFER_BYTES = 256 << 10;

    private final SocketChannel channel;

    WorkerLink(SocketChannel channel) {
        this.channel = channel;
    }

    void send(ToWorker message) throws IOException {
        write(Wire.encode(message, ToWorker.class));
    }

    void send(FromWorker message) throws IOException {
        write(Wire.encode(message, FromWorker.class));
    }

    ToWorker receiveFromNode() throws IOException {
        return Wire.decode(read(), ToWorker.class);
    }

    FromWorker receiveFromWorker() throws IOException {
        return Wire.decode(read(), FromWorker.class);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void write(byte[] frame) throws IOException {
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).putInt(0, frame.length);
        for (int at = 0; at < frame.length; ) {
            ByteBuffer slice = slice(frame, at);
            channel.write(new ByteBuffer[] {length, slice});
            at = slice.position();
        }
    }

    private byte[] read() throws IOException {
        return read(ByteBuffer.wrap(read(Integer.BYTES)).getInt());
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int at = 0; at < length; ) {
            int count = channel.read(slice(bytes, at));
            if (count < 0) {
                throw new EOFException();
            }
            at += count;
        }
        return bytes;
    }

    private static ByteBuffer slice(byte[] bytes, int from) {
        return ByteBuffer.wrap(bytes, from, Math.min(MAX_TRANSFER_BYTES, bytes.length - from));
    }
}
