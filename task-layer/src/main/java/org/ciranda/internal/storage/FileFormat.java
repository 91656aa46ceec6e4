package org.ciranda.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.wire.Wire;

/**
 * A kind of stored file: four letters, a version of four bytes, and then a record or several in their binary form.
 * Older versions pass its check, so whoever raises one must go on reading them.
 */
public record FileFormat(String magic, int version) {
    public static final int HEADER_BYTES = 8;

    public byte[] header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .put(magic.getBytes(UTF_8))
                .putInt(version)
                .array();
    }

    public void check(byte[] file, String name) throws IOException {
        if (file.length < HEADER_BYTES || !new String(file, 0, magic.length(), UTF_8).equals(magic)) {
            throw new IOException(name + " is damaged");
        }
        int found = ByteBuffer.wrap(file).getInt(magic.length());
        if (found > version) {
            throw new IOException(name + " has format version " + found + ", which needs a newer Ciranda");
        }
    }

    public byte[] encode(Record value) {
        return com.google.common.primitives.Bytes.concat(header(), Wire.encode(value));
    }

    public <T> T decode(byte[] file, String name, Class<T> type) throws IOException {
        check(file, name);
        try {
            return Wire.decode(Arrays.copyOfRange(file, HEADER_BYTES, file.length), type);
        } catch (MalformedException e) {
            throw new IOException(name + " is damaged", e);
        }
    }
}
