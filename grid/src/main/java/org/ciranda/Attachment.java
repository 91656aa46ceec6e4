package org.ciranda;

import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.worker.AttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Stands for bytes that a task has {@linkplain TaskContext#attach sent beside its result}, and that {@link Job#open}
 * reads. Two are equal if their bytes are.
 */
public final class Attachment implements Serializable {
    private static final long serialVersionUID = 1;

    /** Of each chunk: where it is in the job's log, and its SHA-256. */
    private final long[] positions;

    private final byte[][] digests;
    private final long size;

    /** Reads the chunks of one job's attachments. */
    interface ChunkReader {
        /** Blocks. Gives other bytes, or none, if there is no such chunk. */
        byte[] read(long position, Bytes digest) throws IOException;
    }

    private Attachment(long[] positions, byte[][] digests, long size) {
        this.positions = positions;
        this.digests = digests;
        this.size = size;
    }

    /** In bytes. */
    public long size() {
        return size;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attachment that && Arrays.deepEquals(digests, that.digests);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(digests);
    }

    @Override
    public String toString() {
        return "an attachment of " + size + " bytes";
    }

    static Attachment send(InputStream in, AttemptContext execution) throws IOException, InterruptedException {
        LongStream.Builder positions = LongStream.builder();
        List<byte[]> digests = new ArrayList<>();
        long size = 0;
        for (byte[] bytes = in.readNBytes(AttachmentChunk.BYTES);
                bytes.length > 0;
                bytes = in.readNBytes(AttachmentChunk.BYTES)) {
            size += bytes.length;
            Bytes digest = ChunkStore.digest(bytes);
            positions.add(execution.attach(new AttachmentChunk(digest, Bytes.wrap(bytes))));
            digests.add(digest.array());
        }
        return new Attachment(positions.build().toArray(), digests.toArray(byte[][]::new), size);
    }

    InputStream open(ChunkReader chunks) throws IOException {
        return ByteSource.concat(IntStream.range(0, digests.length)
                        .mapToObj(index -> chunk(chunks, positions[index], Bytes.wrap(digests[index])))
                        .toList())
                .openStream();
    }

    private static ByteSource chunk(ChunkReader chunks, long position, Bytes digest) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                byte[] bytes = chunks.read(position, digest);
                if (!ChunkStore.digest(bytes).equals(digest)) {
                    throw new IOException("the job does not have this attachment");
                }
                return new ByteArrayInputStream(bytes);
            }
        };
    }
}
