package org.ciranda.cli.run;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.Serializable;
import java.io.UTFDataFormatException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.ciranda.Attachment;
import org.ciranda.Job;
import org.ciranda.TaskContext;
import org.jspecify.annotations.Nullable;

/** All that one attempt printed and wrote, as one run of bytes: inside its result if that is short, and else attached. */
public final class Bundle implements Serializable {
    public static final String STDOUT = "stdout";
    public static final String STDERR = "stderr";

    /** For a row that has no output. */
    public static final Bundle EMPTY = new Bundle(new byte[0], null);

    static final int INLINE_BYTES = 64 << 10;

    private static final long serialVersionUID = 1;

    public record Part(String name, boolean executable, ByteSource bytes) {}

    /** Receives the parts. Their names come from a node, and must be checked. */
    public interface Receiver {
        void accept(String name, boolean executable, InputStream bytes) throws IOException;
    }

    /** The fault of one row, and not of this machine. */
    public static final class RefusedException extends IOException {
        private static final long serialVersionUID = 1;

        public RefusedException(String cause) {
            super("its output was refused: " + cause);
        }
    }

    private final byte[] inline;
    private final @Nullable Attachment attached;

    Bundle(byte[] inline, @Nullable Attachment attached) {
        this.inline = inline;
        this.attached = attached;
    }

    /** Each part is its name, a flag, its size and its bytes. */
    public static Bundle pack(List<Part> parts) throws IOException, InterruptedException {
        List<ByteSource> pieces = new ArrayList<>();
        long total = 0;
        for (Part part : parts) {
            long size = part.bytes.size();
            ByteArrayDataOutput head = ByteStreams.newDataOutput();
            head.writeUTF(part.name);
            head.writeBoolean(part.executable);
            head.writeLong(size);
            pieces.add(ByteSource.wrap(head.toByteArray()));
            pieces.add(part.bytes.slice(0, size));
            total += size + part.name.length();
        }
        ByteSource all = ByteSource.concat(pieces);
        if (total <= INLINE_BYTES) {
            return new Bundle(all.read(), null);
        }
        try (InputStream in = all.openStream()) {
            return new Bundle(new byte[0], TaskContext.current().attach(in));
        }
    }

    public InputStream open(Job<?> job) throws IOException {
        return attached == null ? open() : job.open(attached);
    }

    public InputStream open() {
        return new ByteArrayInputStream(inline);
    }

    public static void unpack(InputStream bundle, Receiver receiver) throws IOException {
        PushbackInputStream ahead = new PushbackInputStream(bundle);
        DataInputStream in = new DataInputStream(ahead);
        try {
            for (int next; (next = ahead.read()) >= 0; ) {
                ahead.unread(next);
                String name = in.readUTF();
                boolean executable = in.readBoolean();
                long size = in.readLong();
                CountingInputStream bytes = new CountingInputStream(ByteStreams.limit(in, Math.max(0, size)));
                receiver.accept(name, executable, bytes);
                in.skipNBytes(size - bytes.getCount());
            }
        } catch (EOFException | UTFDataFormatException e) {
            throw new RefusedException("it is cut short");
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bundle that
                && Arrays.equals(inline, that.inline)
                && Objects.equals(attached, that.attached);
    }

    @Override
    public int hashCode() {
        return Objects.hash(Arrays.hashCode(inline), attached);
    }
}
