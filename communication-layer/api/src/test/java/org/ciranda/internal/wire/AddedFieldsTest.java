package org.ciranda.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ciranda.comm.Added;
import org.ciranda.comm.Bytes;
import org.junit.jupiter.api.Test;

/** The same record in three releases. The third has dropped a field that the second added. */
class AddedFieldsTest {
    record First(long id, String name) {}

    record Second(
            long id,
            String name,
            @Added(1) long weight,
            @Added(2) List<First> parts) {}

    record Third(
            long id,
            String name,
            @Added(2) List<Second> parts,
            @Added(5) Optional<String> note,
            @Added(6) int count) {}

    record FirstList(List<First> items, int after) {}

    record SecondList(List<Second> items, int after) {}

    @Property(seed = "1", tries = 200)
    void anOlderReaderSkipsWhatWasAddedAndReadsOn(@ForAll long id, @ForAll long weight, @ForAll int after) {
        Second item = new Second(id, "a", weight, List.of(new First(weight, "part")));

        FirstList read = Wire.decode(Wire.encode(new SecondList(List.of(item, item), after)), FirstList.class);

        assertThat(read).isEqualTo(new FirstList(List.of(new First(id, "a"), new First(id, "a")), after));
    }

    @Test
    void aNewerReaderFindsTheAddedFieldsEmpty() {
        assertThat(Wire.decode(Wire.encode(new First(7, "a")), Third.class))
                .isEqualTo(new Third(7, "a", List.of(), Optional.empty(), 0));
    }

    @Test
    void readersAgreeOnTheFieldsThatBothKnow() {
        Second part = new Second(8, "part", 0, List.of());
        Second second = new Second(7, "a", 99, List.of(new First(8, "part")));
        Third third = new Third(7, "a", List.of(new Second(8, "part", 5, List.of())), Optional.of("new"), 3);

        assertThat(Wire.decode(Wire.encode(second), Third.class))
                .isEqualTo(new Third(7, "a", List.of(part), Optional.empty(), 0));
        assertThat(Wire.decode(Wire.encode(third), Second.class)).isEqualTo(new Second(7, "a", 0, second.parts()));
    }

    @Test
    void anEmptyAddedFieldTakesNoByte() {
        assertThat(Wire.encode(new Second(7, "a", 0, List.of()))).isEqualTo(Wire.encode(new First(7, "a")));
    }

    @Test
    void theFixedFormIsTheSameWhateverWasAdded() {
        byte[] fixed = Wire.encodeFixed(new Second(7, "a", 99, List.of(new First(8, "part"))));

        assertThat(Bytes.wrap(fixed).hex()).isEqualTo("0e" + "0261");
        assertThat(Wire.decodeFixed(fixed, Second.class)).isEqualTo(new Second(7, "a", 0, List.of()));
    }

    @Test
    void aCompiledCodecWritesAndSkipsTheSameFields() {
        record Hot(
                long id,
                String name,
                @Added(2) List<Second> parts,
                @Added(6) int count) {}
        Hot value = new Hot(7, "a", List.of(), 3);
        byte[] reflected = Wire.encode(value);
        for (int i = 0; i < 25_000; i++) {
            Wire.encode(value);
        }

        assertThat(Wire.encode(value)).isEqualTo(reflected);
        assertThat(Wire.decode(Wire.encode(new Third(7, "a", List.of(), Optional.of("new"), 3)), Hot.class))
                .isEqualTo(value);
    }

    @Property(seed = "1", tries = 2000)
    void alteredBytesAreReadOrRefused(@ForAll int place, @ForAll byte damage) {
        byte[] bytes = Wire.encode(new Third(7, "a", List.of(new Second(8, "b", 5, List.of())), Optional.of("new"), 3));
        bytes[Math.floorMod(place, bytes.length)] = damage;

        for (Class<?> reader : List.of(First.class, Second.class, Third.class)) {
            Throwable thrown = catchThrowable(() -> Wire.decode(bytes, reader));
            assertThat(thrown == null || thrown instanceof MalformedException)
                    .as("%s", thrown)
                    .isTrue();
        }
    }

    @Test
    void aRecordThatCouldNotBeReadBackIsRefused() {
        record OutOfOrder(@Added(1) long added, long original) {}
        record NoEmptyValue(@Added(1) First added) {}

        assertThatThrownBy(() -> Wire.encode(new OutOfOrder(1, 2))).hasMessageContaining("must come last");
        assertThatThrownBy(() -> Wire.encode(new NoEmptyValue(new First(1, ""))))
                .hasMessageContaining("Optional");
    }
}
