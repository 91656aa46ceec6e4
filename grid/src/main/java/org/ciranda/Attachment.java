package org.ciranda;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.ValueOutputStream;
import org.ciranda.internal.protocol.Blob;
import org.jspecify.annotations.Nullable;

/**
 * Stands for bytes that a task has {@linkplain TaskContext#attach sent beside its result}, and that {@link Job#open} reads. Two are
 * equal if their bytes are.
 */
public final class Attachment implements Serializable {
    private static final long serialVersionUID = 1;

    /** The blob that has its bytes. An attachment that an earlier release stored has one for each megabyte. */
    private final byte[][] digests;

    private final long size;

    Attachment(Blob blob) {
        this.digests = new byte[][] {blob.digest().array()};
        this.size = blob.size();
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

    List<Blob> blobs() {
        return Stream.of(digests)
                .map(digest -> new Blob(Bytes.wrap(digest), digests.length == 1 ? size : 0))
                .toList();
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        if (out instanceof ValueOutputStream values) {
            for (Blob blob : blobs()) {
                values.noteAttached(blob);
            }
        }
    }
}
