package org.ciranda.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class FrameFileTest {
    private static final FileFormat FORMAT = new FileFormat("TEST", 2, 0);

    @Property(seed = "1", tries = 200)
    void aFileThatIsCutAnywhereGivesItsWholeFramesAndCanGrowAgain(
            @ForAll @Size(min = 1, max = 8) List<@Size(min = 1, max = 40) byte[]> bodies, @ForAll int cut)
            throws IOException {
        MemoryStorage storage = new MemoryStorage();
        FrameFile file = new FrameFile(storage, "file", FORMAT);
        file.write(FrameFile.START, bodies.stream().map(FrameFile::frame).toList());
        long size = FrameFile.START + Math.floorMod(cut, storage.size("file") - FrameFile.START + 1);
        storage.append("file", size, new byte[0]);
        List<byte[]> expected = new ArrayList<>();
        long end = FrameFile.START;
        for (byte[] body : bodies) {
            end += FrameFile.frame(body).length;
            if (end <= size) {
                expected.add(body);
            }
        }
        expected.add(new byte[] {42});

        file.write(scan(file, (body, span) -> {}).end(), List.of(FrameFile.frame(new byte[] {42})));

        List<byte[]> read = new ArrayList<>();
        scan(file, (body, span) -> read.add(body));
        assertThat(read).containsExactlyElementsOf(expected);
    }

    @Test
    void aFileOfANewerVersionIsRefusedByName() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        new FrameFile(storage, "file", new FileFormat("TEST", 3, 0)).write(FrameFile.START, List.of());

        assertThatThrownBy(() -> new FrameFile(storage, "file", FORMAT).version())
                .hasMessage("file has format version 3, which needs a newer Ciranda");
    }

    @Test
    void aFlippedBitIsNeverTakenForAShorterFile() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        FrameFile file = threeFrames(storage);
        byte[] whole = storage.read("file");

        for (int bit = 0; bit < whole.length * Byte.SIZE; bit++) {
            byte[] bytes = whole.clone();
            bytes[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            storage.replace("file", bytes);
            List<byte[]> read = new ArrayList<>();

            FrameFile.Scan scan = scan(file, (body, span) -> read.add(body));

            assertThat(file.version()).as("bit %d", bit).isEqualTo(FORMAT.version());
            assertThat(scan.damaged()).as("bit %d", bit).isEqualTo(read.size() < 3);
        }
    }

    @Test
    void aFileThatHasLostItsEndOrIsGoneIsDamaged() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        FrameFile file = threeFrames(storage);

        storage.append("file", storage.size("file") - FrameFile.frame(new byte[] {3}).length, new byte[0]);
        assertThat(scan(file, (body, span) -> {}).damaged()).isTrue();

        storage.delete("file");
        assertThat(scan(file, (body, span) -> {}).damaged()).isTrue();
    }

    @Test
    void aTornAppendIsNoDamageEvenWithWholeFramesAfterItsHole() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        FrameFile file = threeFrames(storage);
        long synced = storage.size("file");

        storage.append("file", synced, new byte[20]);
        storage.append("file", synced + 20, FrameFile.frame(new byte[] {5}));

        assertThat(scan(file, (body, span) -> {})).isEqualTo(new FrameFile.Scan(synced, false));
    }

    @Test
    void framesThatWereReadAfterACrashCountAsSyncedFromThenOn() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        FrameFile file = threeFrames(storage);
        storage.append("file", storage.size("file"), FrameFile.frame(new byte[] {4}));
        assertThat(scan(file, (body, span) -> {}).damaged()).isFalse();

        storage.overwrite("file", storage.size("file") - 1, new byte[] {9});

        assertThat(scan(file, (body, span) -> {}).damaged()).isTrue();
    }

    private static FrameFile threeFrames(Storage storage) throws IOException {
        FrameFile file = new FrameFile(storage, "file", FORMAT);
        file.write(FrameFile.START, List.of(FrameFile.frame(new byte[] {1})));
        file.write(storage.size("file"), List.of(FrameFile.frame(new byte[] {2, 2}), FrameFile.frame(new byte[] {3})));
        return file;
    }

    private static FrameFile.Scan scan(FrameFile file, FrameFile.Visitor visitor) throws IOException {
        return file.endScan(file.scanFrom(FrameFile.START, visitor));
    }
}
