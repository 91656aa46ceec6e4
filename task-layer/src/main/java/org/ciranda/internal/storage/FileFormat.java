package org.ciranda.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.wire.Wire;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A kind of stored file: four letters, a version of four bytes, and then one record or several in their {@linkplain Wire
 * binary form}. A field that is added to a record needs no new version. Whoever raises one must go on reading the older ones.
 *
 * @param lastFixedVersion the versions up to this one are in the {@linkplain Wire#encodeFixed fixed form}, with no checksum; 0 if none is
 */
public record FileFormat(String magic, int version, int lastFixedVersion) {
    public static final int HEADER_BYTES = 8;
    public static final String SET_ASIDE_SUFFIX = ".damaged";

    private static final Logger LOG = LoggerFactory.getLogger(FileFormat.class);

    /** A whole file of one record. */
    public byte[] encode(Record value) {
        return withHeaderAndChecksum(Wire.encode(value));
    }

    public <T> T decode(byte[] file, String name, Class<T> type) throws IOException {
        try {
            Optional<byte[]> body = bodyIfWhole(file);
            if (body.isPresent()) {
                return Wire.decode(body.get(), type);
            } else if (versionOf(file, name) <= lastFixedVersion) {
                return Wire.decodeFixed(Arrays.copyOfRange(file, HEADER_BYTES, file.length), type);
            }
            throw new DamagedFileException(name, null);
        } catch (MalformedException e) {
            throw new DamagedFileException(name, e);
        }
    }

    /**
     * Reads a file of one record that its node can do without. A damaged one is set aside, with a warning. Blocks.
     *
     * @param consequence what the node does instead, for the warning
     */
    public <T> Optional<T> readOrSetAside(Storage storage, String name, Class<T> type, String consequence)
            throws IOException {
        try {
            return storage.size(name) == 0 ? Optional.empty() : Optional.of(decode(storage.read(name), name, type));
        } catch (DamagedFileException e) {
            LOG.warn("The file {} is damaged, and is now {}. {}", name, name + SET_ASIDE_SUFFIX, consequence);
            storage.move(name, name + SET_ASIDE_SUFFIX);
            return Optional.empty();
        }
    }

    /** The header, the body, and a CRC-32C of both. */
    byte[] withHeaderAndChecksum(byte[] body) {
        ByteBuffer file = ByteBuffer.allocate(HEADER_BYTES + body.length + Integer.BYTES)
                .put(magic.getBytes(UTF_8))
                .putInt(version)
                .put(body);
        CRC32C crc = new CRC32C();
        crc.update(file.array(), 0, file.position());
        return file.putInt((int) crc.getValue()).array();
    }

    /**
     * Undoes {@link #withHeaderAndChecksum}. The checksum covers the header that was written, so a header that has been
     * damaged since is not taken for that of another version.
     */
    Optional<byte[]> bodyIfWhole(byte[] file) {
        if (file.length < HEADER_BYTES + Integer.BYTES) {
            return Optional.empty();
        }
        byte[] body = Arrays.copyOfRange(file, HEADER_BYTES, file.length - Integer.BYTES);
        boolean whole =
                Arrays.equals(file, HEADER_BYTES, file.length, withHeaderAndChecksum(body), HEADER_BYTES, file.length);
        return whole ? Optional.of(body) : Optional.empty();
    }

    /** By the header. A newer version is believed only if the file's own checksum holds, so every version must end with one. */
    int versionOf(byte[] file, String name) throws IOException {
        int found = file.length < HEADER_BYTES ? 0 : ByteBuffer.wrap(file).getInt(magic.length());
        if (found < 1
                || !new String(file, 0, magic.length(), UTF_8).equals(magic)
                || (found > version && !endsWithChecksum(file))) {
            throw new DamagedFileException(name, null);
        } else if (found > version) {
            throw new IOException(name + " has format version " + found + ", which needs a newer Ciranda");
        }
        return found;
    }

    private static boolean endsWithChecksum(byte[] file) {
        CRC32C crc = new CRC32C();
        crc.update(file, 0, file.length - Integer.BYTES);
        return ByteBuffer.wrap(file).getInt(file.length - Integer.BYTES) == (int) crc.getValue();
    }
}
