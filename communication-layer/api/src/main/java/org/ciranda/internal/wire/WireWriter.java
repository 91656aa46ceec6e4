package org.ciranda.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes values in their {@linkplain Wire binary form}. */
public final class WireWriter {
    private static final int LONGEST_VARINT = 10;

    private final boolean extensible;
    private byte[] bytes = new byte[128];
    private int size;

    public WireWriter() {
        this(true);
    }

    /** @param extensible whether records have their added fields, and the 0 that ends them */
    WireWriter(boolean extensible) {
        this.extensible = extensible;
    }

    public WireWriter write(Object value) {
        WireCodec.of(value.getClass()).write(this, value);
        return this;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    void varint(long value) {
        makeRoom(LONGEST_VARINT);
        byte[] out = bytes;
        int at = size;
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out[at++] = (byte) (rest | 0x80);
        }
        out[at] = (byte) rest;
        size = at + 1;
    }

    void addedField(int number, WireCodec codec, Object value) {
        if (extensible) {
            WireWriter field = new WireWriter();
            codec.write(field, value);
            varint(number);
            bytes(field.toArray());
        }
    }

    void endRecord() {
        if (extensible) {
            makeRoom(1);
            bytes[size++] = 0;
        }
    }

    void bytes(byte[] content) {
        varint(content.length);
        makeRoom(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
    }

    /** The next so many bytes, for the caller to fill. */
    ByteBuffer room(int length) {
        makeRoom(length);
        size += length;
        return ByteBuffer.wrap(bytes, size - length, length);
    }

    private void makeRoom(int length) {
        if (bytes.length - size < length) {
            // The slack keeps the few bytes that follow a large value from doubling the buffer.
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + length + 1024));
        }
    }
}
