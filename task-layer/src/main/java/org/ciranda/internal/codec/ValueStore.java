package org.ciranda.internal.codec;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.blob.NewBlob;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.RefId;

/** Where a program or a task has the blobs and refs that its values name. It blocks, and is thread-safe. */
public interface ValueStore {
    BlobFolder folder();

    /** Hands a blob that has just been written to the peer's store, which keeps it for the value that is being encoded. */
    void adopt(NewBlob blob) throws IOException;

    /** Gets a blob whose file is missing or damaged. */
    void fetch(Blob blob) throws IOException;

    /** Whether a value that contains an attachment takes this blob of it along. */
    boolean carries(Blob attached) throws IOException;

    /** The name under which a ref is written into a value. */
    default RefId nameOf(RefHandle ref) throws IOException {
        return ref.id();
    }

    /** Makes a ref that was found in a value usable here. */
    RefHandle open(RefId ref, ValueCodec codec) throws IOException;

    /** A value has been encoded that names these, besides the blobs that were adopted for it. */
    default void retain(List<Blob> blobs, List<RefId> refs) {}

    /** Undoes {@link #adopt} and {@link #retain}. */
    default void release(List<Blob> blobs, List<RefId> refs) {}

    /** A blob's file, once it has been found to have the right bytes. */
    default Path checkedFile(Blob blob) throws IOException {
        for (int fetches = 0; folder().check(blob.digest()).isEmpty(); fetches++) {
            if (fetches == 3) {
                throw new IOException("its bytes are damaged each time that they are stored on this machine");
            }
            fetch(blob);
        }
        return folder().pathOf(blob);
    }

    /** The bytes of some blobs, one after another. */
    default ByteSource read(List<Blob> blobs) {
        return ByteSource.concat(Lists.transform(blobs, blob -> new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                // Unlike a channel, this stream is not closed by an interrupt.
                return new FileInputStream(checkedFile(blob).toFile());
            }
        }));
    }

    /** Stores the bytes that a writer gives as one blob. */
    default Blob write(Content content) throws IOException {
        try (BlobFolder.Writer out = folder().newBlob()) {
            content.writeTo(out);
            NewBlob blob = out.finish();
            adopt(blob);
            return blob.manifest().blob();
        }
    }

    /** Writes some bytes, and leaves the stream open. */
    @FunctionalInterface
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }
}
