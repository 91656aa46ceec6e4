package org.ciranda.internal.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.RefId;
import org.jspecify.annotations.Nullable;

/** Deserializes one value, with its job's classes. */
public final class ValueInputStream extends ObjectInputStream {
    private final ValueCodec codec;
    private final List<Blob> arrays;
    private final @Nullable GuestResultFilter filter;

    ValueInputStream(InputStream in, ValueCodec codec, List<Blob> arrays, @Nullable GuestResultFilter filter)
            throws IOException {
        super(in);
        this.codec = codec;
        this.arrays = arrays;
        this.filter = filter;
        if (filter != null) {
            setObjectInputFilter(filter);
        }
        enableResolveObject(filter != null || !arrays.isEmpty());
    }

    /** Undoes {@link ValueOutputStream#writeRef}. */
    public RefHandle readRef() throws IOException {
        if (filter != null) {
            throw new IOException("it comes from a guest, and names a ref");
        }
        return codec.store().open(new RefId(new JobId(readLong()), readLong()), codec);
    }

    /** Passes over the captured objects, which the value then refers back to. */
    Object readRoot() throws IOException, ClassNotFoundException {
        while (true) {
            if (readObject() instanceof ValueOutputStream.Root root) {
                return root.value();
            }
        }
    }

    @Override
    protected @Nullable Object resolveObject(Object object) throws IOException {
        if (filter != null) {
            filter.checkObject(object);
        } else if (object instanceof ValueOutputStream.StoredArray stored) {
            return codec.decode(new Envelope(
                            List.of(arrays.get(stored.place())), Bytes.EMPTY, List.of(), List.of(), List.of(), false)
                    .toBytes());
        }
        return object;
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
        return FormerClassNames.current(super.readClassDescriptor());
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        try {
            return codec.classNamed(description.getName());
        } catch (ClassNotFoundException e) {
            return super.resolveClass(description);
        }
    }
}
