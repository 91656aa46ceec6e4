package org.ciranda.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.junit.jupiter.api.Test;

class KeysTest {
    private static final BigInteger RING = BigInteger.ONE.shiftLeft(Id.BITS);

    private final RandomGenerator random = new SplittableRandom(1);

    @Test
    void addingCarriesAcrossTheWordsAndWrapsRound() {
        for (Id key : List.of(
                Id.ZERO, new Id(-1, -1, -1), new Id(0, -1, -1), new Id(5, Long.MAX_VALUE, -1), Id.random(random))) {
            for (int exponent = 0; exponent < Id.BITS; exponent++) {
                assertThat(number(Keys.plusPowerOfTwo(key, exponent)))
                        .isEqualTo(number(key)
                                .add(BigInteger.ONE.shiftLeft(exponent))
                                .mod(RING));
            }
        }
    }

    @Test
    void betweenAndOrderAgreeWithArithmetic() {
        for (int i = 0; i < 1000; i++) {
            Id from = Id.random(random);
            Id key = Id.random(random);
            Id to = Id.random(random);
            int order = distance(from, key).compareTo(distance(from, to));

            assertThat(Keys.between(from, key, to)).isEqualTo(order < 0);
            assertThat(Integer.signum(Keys.clockwiseFrom(from).compare(key, to)))
                    .isEqualTo(order);
        }
    }

    @Test
    void aRingOfOneOwnsEveryKey() {
        Id node = Id.random(random);

        assertThat(Keys.within(node, Id.random(random), node)).isTrue();
        assertThat(Keys.within(node, node, node)).isTrue();
        assertThat(Keys.between(node, node, node)).isFalse();
    }

    private static BigInteger distance(Id from, Id to) {
        return number(to).subtract(number(from)).mod(RING);
    }

    private static BigInteger number(Id id) {
        return new BigInteger(id.toString(), 16);
    }
}
