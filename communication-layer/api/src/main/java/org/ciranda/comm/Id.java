package org.ciranda.comm;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.security.PublicKey;
import java.util.HexFormat;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An unsigned number of 160 bits: the id of a node or a site, or a key on the ring. */
public record Id(long high, long middle, int low) implements Comparable<Id> {
    public static final int BITS = 160;
    public static final Id ZERO = new Id(0, 0, 0);

    /** The first 160 bits of a hash. */
    public static Id of(byte[] hash) {
        ByteBuffer bytes = ByteBuffer.wrap(hash);
        return new Id(bytes.getLong(), bytes.getLong(), bytes.getInt());
    }

    public static Id of(PublicKey key) {
        return of(Hashing.sha256().hashBytes(key.getEncoded()).asBytes());
    }

    public static Id random(RandomGenerator random) {
        return new Id(random.nextLong(), random.nextLong(), random.nextInt());
    }

    @Override
    public int compareTo(Id other) {
        if (high != other.high) {
            return Long.compareUnsigned(high, other.high);
        }
        return middle != other.middle
                ? Long.compareUnsigned(middle, other.middle)
                : Integer.compareUnsigned(low, other.low);
    }

    /** The bits are a hash already. */
    @Override
    public int hashCode() {
        return low;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Id that && high == that.high && middle == that.middle && low == that.low;
    }

    /** The first eight digits, for messages. */
    public String brief() {
        return HexFormat.of().toHexDigits((int) (high >>> 32));
    }

    @Override
    public String toString() {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(high) + hex.toHexDigits(middle) + hex.toHexDigits(low);
    }
}
