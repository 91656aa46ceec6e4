package org.ciranda.internal.blob;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Blob;

/**
 * The SHA-256 of each piece of a blob, by which a piece from anywhere can be checked and passed on before the rest has come. A
 * blob of one piece is named by that piece's hash. A larger one is named by its manifest's hash, with one more byte to tell the two
 * apart.
 */
public record Manifest(long size, Bytes hashes) {
    private static final int HASH_BYTES = 32;

    static Manifest ofOnePiece(byte[] piece) {
        return new Manifest(piece.length, Bytes.wrap(hash(piece)));
    }

    /** Whether a digest names a blob of several pieces. */
    static boolean isNeededFor(Bytes digest) {
        return digest.size() > HASH_BYTES;
    }

    static boolean isDigest(Bytes digest) {
        return digest.size() == HASH_BYTES || digest.size() == HASH_BYTES + 1;
    }

    static int piecesIn(long size) {
        return (int) Math.max(1, (size + Blob.PIECE_BYTES - 1) / Blob.PIECE_BYTES);
    }

    static byte[] hash(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).asBytes();
    }

    public Blob blob() {
        if (size <= Blob.PIECE_BYTES) {
            return new Blob(hashes, size);
        }
        byte[] hash = Hashing.sha256()
                .newHasher()
                .putLong(size)
                .putBytes(hashes.array())
                .hash()
                .asBytes();
        return new Blob(Bytes.wrap(Arrays.copyOf(hash, HASH_BYTES + 1)), size);
    }

    boolean describes(Bytes digest) {
        return size >= 0
                && hashes.size() == (long) HASH_BYTES * pieces()
                && blob().digest().equals(digest);
    }

    int pieces() {
        return piecesIn(size);
    }

    int lengthOf(int piece) {
        return (int) Math.min(Blob.PIECE_BYTES, size - (long) piece * Blob.PIECE_BYTES);
    }

    boolean matches(int piece, byte[] bytes) {
        return Arrays.equals(hashes.array(), piece * HASH_BYTES, (piece + 1) * HASH_BYTES, hash(bytes), 0, HASH_BYTES);
    }

    /** Makes the manifest of the bytes that are written to it. */
    public static final class Builder extends OutputStream {
        private final ByteArrayOutputStream hashes = new ByteArrayOutputStream();
        private Hasher piece = Hashing.sha256().newHasher();
        private long size;

        @Override
        public void write(int octet) {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int count) {
            for (int done = 0; done < count; ) {
                int filled = (int) (size % Blob.PIECE_BYTES);
                if (filled == 0 && size > 0) {
                    endPiece();
                }
                int length = Math.min(count - done, Blob.PIECE_BYTES - filled);
                piece.putBytes(bytes, from + done, length);
                done += length;
                size += length;
            }
        }

        public Manifest build() {
            endPiece();
            return new Manifest(size, Bytes.wrap(hashes.toByteArray()));
        }

        private void endPiece() {
            hashes.writeBytes(piece.hash().asBytes());
            piece = Hashing.sha256().newHasher();
        }
    }
}
