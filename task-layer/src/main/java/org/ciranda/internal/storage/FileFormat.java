package org.ciranda.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.wire.Wire;

/**
 * A kind of stored file: four letters, a version of four bytes, and then one record or several in their {@linkplain Wire
 * binary form}. A field that is added to a record needs no new version. Whoever raises one must go on reading the older ones.
 *
 * @param lastFixedVersion the versions up to this one are in the {@linkplain Wire#encodeFixed fixed form}, with no checksum; 0 if none is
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

    /** A whole file of one record, with a CRC-32C after it. */
    public byte[] encode(Record value) {
        byte[] body = Wire.encode(value);
        byte[] file = ByteBuffer.allocate(HEADER_BYTES + body.length + Integer.BYTES)
                .put(header())
                .put(body)
                .array();
        return ByteBuffer.wrap(file)
                .putInt(file.length - Integer.BYTES, checksum(file))
                .array();
    }

    public <T> T decode(byte[] file, String name, Class<T> type) throws IOException {
        try {
            if (check(file, name) <= lastFixedVersion) {
                return Wire.decodeFixed(Arrays.copyOfRange(file, HEADER_BYTES, file.length), type);
            }
            int end = file.length - Integer.BYTES;
            if (end < HEADER_BYTES || ByteBuffer.wrap(file).getInt(end) != checksum(file)) {
                throw new IOException(name + " is damaged");
            }
            return Wire.decode(Arrays.copyOfRange(file, HEADER_BYTES, end), type);
        } catch (MalformedException e) {
            throw new IOException(name + " is damaged", e);
        }
    }

    /** Of all but the last four bytes. */
    private static int checksum(byte[] file) {
        CRC32C crc = new CRC32C();
        crc.update(file, 0, file.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
