package org.ciranda.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.Envelope;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeValuesTest {
    private interface Lambda extends Supplier<Object>, Serializable {}

    private record Point(int x, String name) implements Serializable {}

    @TempDir
    Path folder;

    private FolderValues store;
    private ValueCodec codec;

    @BeforeEach
    void open() {
        store = new FolderValues(folder.resolve("blobs"));
        codec = new ValueCodec(getClass().getClassLoader(), List.of(), store);
    }

    @Test
    void aValueOfAnySizeComesBackAndOnlyASmallOneIsInline() throws IOException {
        for (int size : List.of(
                0,
                Blob.MIN_BYTES - 2,
                Blob.MIN_BYTES - 1,
                Blob.PIECE_BYTES - 1,
                Blob.PIECE_BYTES,
                3 * Blob.PIECE_BYTES + 5)) {
            byte[] bytes = new byte[size];
            new Random(size).nextBytes(bytes);
            for (Object value : List.of(
                    bytes,
                    new Random(size).doubles(size / 8).toArray(),
                    new float[size / 4],
                    "é".repeat(size / 2),
                    points(size / 200))) {
                Bytes encoded = codec.encode(value);

                assertThat(encoded.size()).isLessThan(Blob.MIN_BYTES);
                assertThat(List.of(codec.decode(encoded), codec.decodeGuests(encoded, "org.ciranda")))
                        .allMatch(decoded -> Objects.deepEquals(decoded, value));
            }
        }
    }

    @Test
    void whatALambdaCapturesGivesTheSameBlobsWhateverElseItCaptures() throws IOException {
        List<Point> points = points(20_000);
        double[] weights = new Random(1).doubles(50_000).toArray();
        List<Point> centres = points(3);
        List<Point> more = points(8_000);

        List<Blob> first = Envelope.blobsOf(codec.encode((Lambda) () -> List.of(centres, points, weights)));
        Lambda inner = () -> List.of(more, weights, points);
        Bytes second = codec.encode((Lambda) () -> List.of("other", inner.get()));

        assertThat(first).hasSize(2);
        assertThat(Envelope.blobsOf(second)).hasSize(3).containsAll(first);
        List<?> captured = (List<?>) ((List<?>) ((Lambda) codec.decode(second)).get()).get(1);
        assertThat(Objects.deepEquals(captured.toArray(), new Object[] {more, weights, points}))
                .isTrue();
    }

    @Test
    void objectsThatALambdasCapturesShareAreStillShared() throws IOException {
        List<Point> points = points(20_000);
        Point start = points.get(7);
        long[] array = new long[50_000];
        List<long[]> holder = List.of(array);

        Lambda decoded =
                (Lambda) codec.decode(codec.encode((Lambda) () -> new Object[] {start, points, holder, array}));

        Object[] parts = (Object[]) decoded.get();
        assertThat(parts[0]).isSameAs(((List<?>) parts[1]).get(7));
        assertThat(parts[3]).isSameAs(((List<?>) parts[2]).get(0));
    }

    @Test
    void aValueThatCannotBeSentLeavesNoBlob() throws IOException {
        long[] array = new long[50_000];
        List<Object> bad = List.of(points(20_000), new Object());

        assertThatIOException()
                .isThrownBy(() -> codec.encode((Lambda) () -> List.of(array, bad)))
                .withMessageContaining("not Serializable");
        assertThatIOException()
                .isThrownBy(() -> codec.encode(points(200_000), 1 << 20))
                .withMessageContaining("limit of 1 MB");

        assertThat(store.adopted).isEmpty();
        assertThat(folder.resolve("blobs")).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void aDamagedBlobIsAskedForAgainAndNeverDecoded() throws IOException {
        Bytes encoded = codec.encode(new long[500_000]);
        Path file = store.folder().pathOf(store.adopted.get(0));
        byte[] bytes = Files.readAllBytes(file);
        bytes[3_000_000] ^= 1;
        Files.write(file, bytes);

        assertThatIOException().isThrownBy(() -> codec.decode(encoded)).withMessage("nobody else has it");
        assertThat(store.fetched).isEqualTo(store.adopted);
    }

    @Test
    void aSharedFolderComesBackWholeAndIsMendedWhenItIsReadAgain() throws IOException {
        Path root = Files.createDirectories(folder.resolve("my data/empty")).getParent();
        byte[] large = new byte[2_500_000];
        new Random(1).nextBytes(large);
        Files.write(Files.createDirectories(root.resolve("sub")).resolve("large.bin"), large);
        Files.write(root.resolve("twin.bin"), large);
        Files.writeString(root.resolve("small.txt"), "hello");
        Bytes encoded = codec.encodeFiles(root);

        Path copy = (Path) codec.decode(encoded);
        BlobFolder.deleteTree(copy.resolve("small.txt"));
        Files.writeString(copy.resolve("small.txt"), "jello");

        assertThat(codec.decode(encoded)).isEqualTo(copy);
        assertThat(copy).hasFileName("my data");
        assertThat(copy.resolve("small.txt")).hasContent("hello");
        assertThat(copy.resolve("sub/large.bin")).hasBinaryContent(large);
        assertThat(Files.isSameFile(copy.resolve("twin.bin"), copy.resolve("sub/large.bin")))
                .isTrue();
        assertThat(copy.resolve("empty")).isEmptyDirectory();
        assertThatIOException()
                .isThrownBy(() -> codec.decodeGuests(encoded, ""))
                .withMessageContaining("guest");
    }

    private static List<Point> points(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Point(i * count, "p" + i))
                .toList();
    }
}
