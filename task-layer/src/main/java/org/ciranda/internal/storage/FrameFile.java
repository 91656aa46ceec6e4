package org.ciranda.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.CRC32C;
import org.ciranda.comm.Message;

/**
 * An append-only file: a {@link FileFormat} header, then frames of a length, a CRC-32C and a body. The file ends at the first
 * frame that is not whole, since an append that was cut short was never confirmed to anybody. Blocks.
 */
public final class FrameFile {
    private static final int FRAME_HEADER = 2 * Integer.BYTES;

    /** Where a frame lies. */
    public record Span(long offset, int length) {}

    /** Is shown each frame's body. */
    @FunctionalInterface
    public interface Visitor {
        void visit(byte[] body, Span span) throws IOException;
    }

    private final Storage storage;
    private final String name;
    private final FileFormat format;

    public FrameFile(Storage storage, String name, FileFormat format) {
        this.storage = storage;
        this.name = name;
        this.format = format;
    }

    public static byte[] frame(byte[] body) {
        return ByteBuffer.allocate(FRAME_HEADER + body.length)
                .putInt(body.length)
                .putInt(checksum(body))
                .put(body)
                .array();
    }

    /** Empty if the file has no header yet. */
    public OptionalInt version() throws IOException {
        return storage.size(name) < FileFormat.HEADER_BYTES
                ? OptionalInt.empty()
                : OptionalInt.of(format.check(storage.read(name, 0, FileFormat.HEADER_BYTES), name));
    }

    /** Visits every whole frame, and returns the offset for the next one. */
    public long scan(Visitor visitor) throws IOException {
        long size = version().isPresent() ? storage.size(name) : 0;
        long offset = FileFormat.HEADER_BYTES;
        while (offset + FRAME_HEADER <= size) {
            int length =
                    ByteBuffer.wrap(storage.read(name, offset, FRAME_HEADER)).getInt();
            if (length <= 0 || length > Math.min(Message.MAX_BYTES, size - offset - FRAME_HEADER)) {
                break;
            }
            Span span = new Span(offset, FRAME_HEADER + length);
            Optional<byte[]> body = bodyIfWhole(span);
            if (body.isEmpty()) {
                break;
            }
            visitor.visit(body.get(), span);
            offset += span.length;
        }
        return offset;
    }

    public byte[] read(Span span) throws IOException {
        return bodyIfWhole(span).orElseThrow(() -> new IOException(name + " is damaged"));
    }

    /** Writes frames at an offset, in place of all that follows it. Those at the very start get the header before them. */
    public void write(long offset, List<byte[]> frames) throws IOException {
        if (offset == FileFormat.HEADER_BYTES) {
            storage.replace(name, format.header());
        }
        storage.append(name, offset, com.google.common.primitives.Bytes.concat(frames.toArray(byte[][]::new)));
    }

    private Optional<byte[]> bodyIfWhole(Span span) throws IOException {
        byte[] frame = storage.read(name, span.offset, span.length);
        byte[] body = Arrays.copyOfRange(frame, FRAME_HEADER, frame.length);
        return ByteBuffer.wrap(frame).getInt(Integer.BYTES) == checksum(body) ? Optional.of(body) : Optional.empty();
    }

    private static int checksum(byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(body);
        return (int) crc.getValue();
    }
}
