package org.ciranda.internal.raft;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;
import org.ciranda.comm.Message;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.Storage;
import org.ciranda.internal.wire.Wire;

/**
 * A log's file: a {@link FileFormat} header, then frames of a length, a CRC-32C and a {@link LogRecord}. The file ends at
 * the first frame that is not whole, since an append that was cut short was never confirmed to anybody. Blocks.
 */
public final class RaftLogFile {
    private static final int FRAME_HEADER = 2 * Integer.BYTES;

    private record Envelope(LogRecord record) {}

    /** Where a frame lies. */
    record Span(long offset, int length) {}

    private final Storage storage;
    private final String name;
    private final FileFormat format;

    public RaftLogFile(Storage storage, String name, FileFormat format) {
        this.storage = storage;
        this.name = name;
        this.format = format;
    }

    static byte[] frame(LogRecord record) {
        byte[] body = Wire.encode(new Envelope(record));
        return ByteBuffer.allocate(FRAME_HEADER + body.length)
                .putInt(body.length)
                .putInt(checksum(body))
                .put(body)
                .array();
    }

    /** Visits every whole record, and returns where they end: 0 if the file has none. */
    long scan(BiConsumer<LogRecord, Span> visitor) throws IOException {
        long size = storage.size(name);
        if (size < FileFormat.HEADER_BYTES) {
            return 0;
        }
        format.check(storage.read(name, 0, FileFormat.HEADER_BYTES), name);
        long offset = FileFormat.HEADER_BYTES;
        while (offset + FRAME_HEADER <= size) {
            int length =
                    ByteBuffer.wrap(storage.read(name, offset, FRAME_HEADER)).getInt();
            if (length <= 0 || length > Math.min(Message.MAX_BYTES, size - offset - FRAME_HEADER)) {
                break;
            }
            Span span = new Span(offset, FRAME_HEADER + length);
            Optional<LogRecord> record = parse(span);
            if (record.isEmpty()) {
                break;
            }
            visitor.accept(record.get(), span);
            offset += span.length;
        }
        return offset;
    }

    LogRecord.Entry read(Span span) throws IOException {
        return (LogRecord.Entry) parse(span).orElseThrow(() -> new IOException(name + " is damaged"));
    }

    /** Writes frames at an offset. Those at the very start get the header before them, whole or not at all. */
    void write(long offset, List<byte[]> frames) throws IOException {
        if (offset == FileFormat.HEADER_BYTES) {
            storage.replace(name, format.header());
        }
        storage.append(name, offset, com.google.common.primitives.Bytes.concat(frames.toArray(byte[][]::new)));
    }

    private Optional<LogRecord> parse(Span span) throws IOException {
        byte[] frame = storage.read(name, span.offset, span.length);
        byte[] body = Arrays.copyOfRange(frame, FRAME_HEADER, frame.length);
        boolean whole = ByteBuffer.wrap(frame).getInt(Integer.BYTES) == checksum(body);
        return whole ? Optional.of(Wire.decode(body, Envelope.class).record) : Optional.empty();
    }

    private static int checksum(byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(body);
        return (int) crc.getValue();
    }
}
