package org.ciranda.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.wire.Wire;

/**
 * A kind of stored file: four letters, a version of four bytes, and then one record or several in their {@linkplain Wire
 * binary form}. A field that is added to a record needs no new version. Whoever raises one must go on reading the older ones.
 *
 * @param lastFixedVersion the versions up to this one are in the {@linkplain Wire#encodeFixed fixed form}; 0 if none is
 */
public record FileFormat(String magic, int version, int lastFixedVersion) {
    public static final int HEADER_BYTES = 8;

    public byte[] header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .put(magic.getBytes(UTF_8))
                .putInt(version)
                .array();
    }

    /** Returns the version in a file's header. */
    public int check(byte[] file, String name) throws IOException {
        if (file.length < HEADER_BYTES || !new String(file, 0, magic.length(), UTF_8).equals(magic)) {
            throw new IOException(name + " is damaged");
        }
        int found = ByteBuffer.wrap(file).getInt(magic.length());
        if (found > version) {
            throw new IOException(name + " has format version " + found + ", which needs a newer Ciranda");
        }
        return found;
    }

    public byte[] encode(Record value) {
        return com.google.common.primitives.Bytes.concat(header(), Wire.encode(value));
    }

    public <T> T decode(byte[] file, String name, Class<T> type) throws IOException {
        boolean fixed = check(file, name) <= lastFixedVersion;
        byte[] body = Arrays.copyOfRange(file, HEADER_BYTES, file.length);
        try {
            return fixed ? Wire.decodeFixed(body, type) : Wire.decode(body, type);
        } catch (MalformedException e) {
            throw new IOException(name + " is damaged", e);
        }
    }
}
