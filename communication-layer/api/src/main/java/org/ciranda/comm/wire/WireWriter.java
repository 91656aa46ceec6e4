package org.ciranda.comm.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes values in their {@linkplain Wire binary form}. */
public final class WireWriter {
    private ByteBuffer buffer = ByteBuffer.allocate(128);

    public WireWriter write(Object value) {
        Form.of(value.getClass()).write(this, value);
        return this;
    }

    public byte[] toArray() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    void varint(long value) {
        ByteBuffer out = room(10);
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    void bytes(byte[] bytes) {
        varint(bytes.length);
        room(bytes.length).put(bytes);
    }

    ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            // The slack keeps the few bytes that follow a large value from doubling the buffer.
            int capacity = Math.max(buffer.capacity() * 2, buffer.position() + bytes + 1024);
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        return buffer;
    }
}
