package org.ciranda.internal.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.jspecify.annotations.Nullable;

/**
 * A transient job's attachments, in a temporary file that has no name, and so goes with this object or its process. Blocks,
 * and is used only on the disk's thread, which nobody interrupts.
 */
final class AttachmentFile {
    private record Span(long offset, int length) {}

    private final Map<Bytes, Span> spans = new HashMap<>();
    private @Nullable FileChannel file;

    void append(List<AttachmentChunk> chunks) throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("ciranda", ".attachments"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        for (AttachmentChunk chunk : chunks) {
            if (spans.putIfAbsent(
                            chunk.digest(), new Span(file.size(), chunk.bytes().size()))
                    == null) {
                Channels.newOutputStream(file.position(file.size()))
                        .write(chunk.bytes().array());
            }
        }
    }

    /** Empty if there is no such chunk. */
    Bytes read(Bytes digest) throws IOException {
        Span span = spans.get(digest);
        return span == null
                ? Bytes.EMPTY
                : Bytes.wrap(Channels.newInputStream(requireNonNull(file).position(span.offset))
                        .readNBytes(span.length));
    }
}
