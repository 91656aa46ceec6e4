package org.ciranda.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ObjectGraphLimitTest {
    private record Branch(Object left, Object right) {}

    static Stream<UnaryOperator<Object>> doublers() {
        return Stream.of(
                part -> List.of(part, part),
                part -> new Object[] {part, part},
                part -> Map.entry(part, part),
                part -> Collections.singletonMap(part, part),
                part -> new Branch(part, part));
    }

    /** Level n has 2^(n+1) - 1 parts, and a value of no bytes may have 100,000. */
    @ParameterizedTest
    @MethodSource("doublers")
    void aSharedPartCountsOnceForEachReference(UnaryOperator<Object> doubler) {
        ObjectGraphLimit limit = new ObjectGraphLimit(0);
        Object value = "leaf";

        for (int level = 1; level <= 16; level++) {
            value = doubler.apply(value);
            assertThat(limit.admits(value)).as("level %d", level).isEqualTo(level < 16);
        }
    }

    @Test
    void theLimitGrowsWithTheBytes() {
        List<String> large = Collections.nCopies(150_000, "same");

        assertThat(new ObjectGraphLimit(0).admits(large)).isFalse();
        assertThat(new ObjectGraphLimit(1_000).admits(large)).isTrue();
    }
}
