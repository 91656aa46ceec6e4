package org.ciranda.internal.protocol;

import com.google.common.math.LongMath;
import java.util.List;
import org.ciranda.comm.Bytes;

/**
 * Names immutable bytes that nodes store, and fetch from each other in pieces.
 *
 * @param digest the SHA-256 of the bytes; for more than one piece, see {@code blob.Manifest}
 * @param size 0 where it is not known
 */
public record Blob(Bytes digest, long size) {
    /** A value of this size or more travels as a blob. */
    public static final int MIN_BYTES = 64 << 10;

    public static final int PIECE_BYTES = 1 << 20;

    public static long totalSize(List<Blob> blobs) {
        return blobs.stream().mapToLong(Blob::size).reduce(0, LongMath::saturatedAdd);
    }
}
