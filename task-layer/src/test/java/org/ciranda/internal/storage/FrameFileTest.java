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
        file.write(
                FileFormat.HEADER_BYTES, bodies.stream().map(FrameFile::frame).toList());
        long size = FileFormat.HEADER_BYTES + Math.floorMod(cut, storage.size("file") - FileFormat.HEADER_BYTES + 1);
        storage.append("file", size, new byte[0]);
        List<byte[]> expected = new ArrayList<>();
        long end = FileFormat.HEADER_BYTES;
        for (byte[] body : bodies) {
            end += FrameFile.frame(body).length;
            if (end <= size) {
                expected.add(body);
            }
        }
        expected.add(new byte[] {42});

        file.write(file.scan((body, span) -> {}), List.of(FrameFile.frame(new byte[] {42})));

        List<byte[]> read = new ArrayList<>();
        file.scan((body, span) -> read.add(file.read(span)));
        assertThat(read).containsExactlyElementsOf(expected);
    }

    @Test
    void aFileOfANewerVersionIsRefusedByName() throws IOException {
        MemoryStorage storage = new MemoryStorage();
        new FrameFile(storage, "file", new FileFormat("TEST", 3, 0)).write(FileFormat.HEADER_BYTES, List.of());

        assertThatThrownBy(() -> new FrameFile(storage, "file", FORMAT).scan((body, span) -> {}))
                .hasMessage("file has format version 3, which needs a newer Ciranda");
    }
}
