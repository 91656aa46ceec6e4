package org.ciranda.p2p;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.ciranda.comm.Id;

/** Compares the ring's arithmetic with that of big integers. */
class KeysTest {
    private static final BigInteger RING_SIZE = BigInteger.ONE.shiftLeft(Id.BITS);

    /** Words are often at the limits of their range, so that keys coincide, and sums carry and wrap round. */
    @Provide
    Arbitrary<Id> keys() {
        Arbitrary<Long> word =
                Arbitraries.oneOf(Arbitraries.of(0L, -1L, Long.MAX_VALUE), Arbitraries.randomValue(r -> r.nextLong()));
        return Combinators.combine(word, word, word).as((high, middle, low) -> new Id(high, middle, low.intValue()));
    }

    @Property(seed = "1", tries = 100)
    void addingCarriesAcrossTheWordsAndWrapsRound(@ForAll("keys") Id key) {
        for (int exponent = 0; exponent < Id.BITS; exponent++) {
            assertThat(distance(key, Keys.plusPowerOfTwo(key, exponent))).isEqualTo(BigInteger.ONE.shiftLeft(exponent));
        }
    }

    @Property(seed = "1")
    void intervalsAndOrderAgreeWithDistances(@ForAll("keys") Id from, @ForAll("keys") Id key, @ForAll("keys") Id to) {
        int order = distance(from, key).compareTo(distance(from, to));
        boolean between = !key.equals(from) && (order < 0 || from.equals(to));

        assertThat(Keys.between(from, key, to)).isEqualTo(between);
        assertThat(Keys.within(from, key, to)).isEqualTo(between || key.equals(to));
        assertThat(Integer.signum(Keys.clockwiseFrom(from).compare(key, to))).isEqualTo(order);
    }

    @Property(seed = "1", tries = 100)
    void aRingOfOneOwnsEveryKey(@ForAll("keys") Id node, @ForAll("keys") Id key) {
        assertThat(Keys.within(node, key, node)).isTrue();
        assertThat(Keys.within(node, node, node)).isTrue();
        assertThat(Keys.between(node, node, node)).isFalse();
    }

    @Property(seed = "1", tries = 200)
    void theOwnerIsTheNearestNodeClockwise(
            @ForAll @Size(min = 1, max = 10) Set<@From("keys") Id> nodes, @ForAll("keys") Id key) {
        List<Id> sorted = nodes.stream().sorted().toList();

        assertThat(sorted.get(Keys.ownerAmong(sorted, key)))
                .isEqualTo(Collections.min(nodes, Comparator.comparing(node -> distance(key, node))));
    }

    @Property(seed = "1", tries = 200)
    void distanceIsAFractionOfTheRing(@ForAll long fromHigh, @ForAll long toHigh) {
        Id from = new Id(fromHigh, 0, 0);
        Id to = new Id(toHigh, 0, 0);

        assertThat(Keys.distance(from, to))
                .isCloseTo(distance(from, to).doubleValue() / RING_SIZE.doubleValue(), within(1e-15));
    }

    private static BigInteger distance(Id from, Id to) {
        return number(to).subtract(number(from)).mod(RING_SIZE);
    }

    private static BigInteger number(Id id) {
        return new BigInteger(id.toString(), 16);
    }
}
