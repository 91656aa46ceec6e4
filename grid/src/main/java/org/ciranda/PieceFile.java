package org.ciranda;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.node.LivePeer;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.jspecify.annotations.Nullable;

/**
 * The pieces of a transient job's attachments, in a temporary file that has no name, and so goes with this object or
 * its process. The file is touched only on the disk's thread, which nobody interrupts.
 */
final class PieceFile implements Pieces {
    private record Span(long offset, int length) {}

    private final LivePeer peer;
    private final Map<Bytes, Span> spans = new HashMap<>();
    private @Nullable FileChannel file;

    PieceFile(LivePeer peer) {
        this.peer = peer;
    }

    /** On the loop. */
    void write(List<AttachmentChunk> pieces, Runnable written, Consumer<IOException> failed) {
        peer.environment()
                .io()
                .run(
                        () -> {
                            for (AttachmentChunk chunk : pieces) {
                                append(chunk);
                            }
                        },
                        written,
                        failed);
    }

    @Override
    public byte[] read(long position, Bytes digest) throws IOException {
        return peer.ask((read, failed) -> peer.environment()
                .io()
                .call(() -> load(digest), read, e -> failed.accept(String.valueOf(e.getMessage()))));
    }

    private void append(AttachmentChunk chunk) throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile("ciranda", ".pieces"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        if (spans.putIfAbsent(
                        chunk.digest(), new Span(file.size(), chunk.bytes().size()))
                == null) {
            Channels.newOutputStream(file.position(file.size()))
                    .write(chunk.bytes().array());
        }
    }

    private byte[] load(Bytes digest) throws IOException {
        Span span = spans.get(digest);
        return span == null
                ? new byte[0]
                : Channels.newInputStream(requireNonNull(file).position(span.offset))
                        .readNBytes(span.length);
    }
}
