package org.ciranda.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class FileFormatTest {
    private static final FileFormat FORMAT = new FileFormat("TEST", 2, 1);

    record Contents(long number, String text) {}

    @Test
    void aFlippedBitIsNoticedOrHarmless() throws IOException {
        byte[] file = FORMAT.encode(new Contents(7, "seven"));

        for (int bit = 0; bit < file.length * Byte.SIZE; bit++) {
            byte[] damaged = file.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            if (bit / Byte.SIZE < FileFormat.HEADER_BYTES) {
                // The checksum shows what the header was.
                assertThat(FORMAT.decode(damaged, "file", Contents.class)).isEqualTo(new Contents(7, "seven"));
            } else {
                assertThatThrownBy(() -> FORMAT.decode(damaged, "file", Contents.class))
                        .as("bit %d", bit)
                        .isInstanceOf(DamagedFileException.class);
            }
        }
    }

    @Test
    void damageToBothVersionAndBodyIsNotTakenForANewerFile() {
        byte[] file = FORMAT.encode(new Contents(7, "seven"));
        file[7] ^= 4;
        file[10] ^= 1;

        assertThatThrownBy(() -> FORMAT.decode(file, "file", Contents.class)).isInstanceOf(DamagedFileException.class);
    }

    @Test
    void aDamagedFileIsSetAsideButANewerOneIsLeftAlone() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        storage.replace("damaged", new byte[] {1, 2, 3});
        storage.replace("newer", new FileFormat("TEST", 3, 1).encode(new Contents(7, "seven")));

        assertThat(FORMAT.readOrSetAside(storage, "damaged", Contents.class, ""))
                .isEmpty();
        assertThatThrownBy(() -> FORMAT.readOrSetAside(storage, "newer", Contents.class, ""))
                .hasMessage("newer has format version 3, which needs a newer Ciranda");
        assertThat(storage.names()).containsExactly("damaged.damaged", "newer");
    }

    @Test
    void aFileOfTheFixedVersionIsRead() throws IOException {
        byte[] file = HexFormat.of().parseHex("54455354" + "00000001" + "0e" + "0261");

        assertThat(FORMAT.decode(file, "file", Contents.class)).isEqualTo(new Contents(7, "a"));
    }
}
