package org.ciranda.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.junit.jupiter.api.Test;

class WireTest {
    enum Colour {
        RED,
        GREEN
    }

    sealed interface Shape {}

    record Dot() implements Shape {}

    record Path(List<List<Long>> points, Optional<String> name) implements Shape {}

    record Everything(
            boolean flag, int small, long large, double real, Bytes bytes, Id id, Colour colour, List<Shape> shapes) {}

    @Property(seed = "1", tries = 300)
    void whatIsWrittenIsRead(@ForAll long seed, @ForAll int small, @ForAll long large, @ForAll double real) {
        Everything value = sample(seed, small, large, real);

        assertThat(Wire.decode(Wire.encode(value), Everything.class)).isEqualTo(value);
    }

    @Test
    void aFormThatHasBeenCompiledWritesAndReadsTheSameBytes() {
        record Fresh(int small, long large, boolean flag, Colour colour, Optional<Id> id, List<Shape> shapes) {}
        Fresh value =
                new Fresh(-7, Long.MIN_VALUE, true, Colour.GREEN, Optional.of(new Id(1, 2, 3)), List.of(new Dot()));
        byte[] reflected = Wire.encode(value);
        for (int i = 0; i < 25_000; i++) {
            Wire.encode(value);
        }

        assertThat(Wire.encode(value)).isEqualTo(reflected);
        assertThat(Wire.decode(reflected, Fresh.class)).isEqualTo(value);
        assertThatThrownBy(() -> Wire.decode(Arrays.copyOf(reflected, 5), Fresh.class))
                .isInstanceOf(MalformedException.class);
    }

    @Test
    void theFormIsTheDocumentedOne() {
        assertThat(Bytes.wrap(Wire.encode(new Path(List.of(List.of(1L, -1L, 64L)), Optional.of("é"))))
                        .hex())
                .isEqualTo("02" + "06" + "02" + "01" + "8001" + "02" + "04c3a9" + "00");
    }

    @Property(seed = "1", tries = 50)
    void everyCutIsRefused(@ForAll long seed) {
        byte[] whole = Wire.encode(sample(seed, 1, 2, 3));
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Wire.decode(cut, Everything.class)).isInstanceOf(MalformedException.class);
        }
    }

    @Property(seed = "1", tries = 3000)
    void alteredBytesAreReadOrRefusedInLittleMemory(@ForAll long seed, @ForAll @Size(min = 1, max = 6) byte[] damage) {
        byte[] bytes = Wire.encode(sample(seed, 1, 2, 3));
        Wire.decode(bytes, Everything.class);
        System.arraycopy(damage, 0, bytes, new Random(seed).nextInt(bytes.length - damage.length), damage.length);

        assertThat(allocatedDecoding(bytes, Everything.class)).isLessThan(1 << 20);
    }

    @Test
    void aHugeLengthIsNotBelieved() {
        byte[] claim = new WireWriter().write(Integer.MAX_VALUE).toArray();

        assertThatThrownBy(() -> Wire.decode(claim, Path.class)).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> Wire.decode(claim, Bytes.class)).isInstanceOf(MalformedException.class);
    }

    @Test
    void theElementsOfAllListsTogetherAreLimited() {
        List<Long> half = Collections.nCopies(WireReader.MAX_ELEMENTS / 2, 0L);
        byte[] bytes = Wire.encode(new Path(List.of(half, half), Optional.empty()));

        assertThatThrownBy(() -> Wire.decode(bytes, Path.class)).isInstanceOf(MalformedException.class);
    }

    private static long allocatedDecoding(byte[] bytes, Class<?> type) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        try {
            Wire.decode(bytes, type);
        } catch (MalformedException refused) {
            // Either answer is fine; any other exception is not.
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static Everything sample(long seed, int small, long large, double real) {
        Random random = new Random(seed);
        List<Shape> shapes = List.of(
                new Dot(),
                new Path(
                        List.of(random.longs(random.nextInt(5)).boxed().toList(), List.of()),
                        Optional.of("São Carlos")));
        return new Everything(
                random.nextBoolean(),
                small,
                large,
                real,
                Bytes.utf8("x".repeat(random.nextInt(200))),
                Id.random(random),
                Colour.GREEN,
                shapes);
    }
}
