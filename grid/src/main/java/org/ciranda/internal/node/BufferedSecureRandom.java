package org.ciranda.internal.node;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/**
 * Randomness that guests cannot foresee. They see the attempt ids that a keeper draws, and from an ordinary generator's
 * could work out what it will audit. For one thread; drawn in bulk, since every task takes a number.
 */
final class BufferedSecureRandom implements RandomGenerator {
    private final SecureRandom source = new SecureRandom();
    private final byte[] bytes = new byte[4096];
    private final ByteBuffer unused = ByteBuffer.wrap(bytes).position(bytes.length);

    @Override
    public int nextInt() {
        if (!unused.hasRemaining()) {
            source.nextBytes(bytes);
            unused.clear();
        }
        return unused.getInt();
    }

    @Override
    public long nextLong() {
        return ((long) nextInt() << 32) | Integer.toUnsignedLong(nextInt());
    }
}
