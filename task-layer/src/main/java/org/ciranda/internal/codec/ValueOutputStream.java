package org.ciranda.internal.codec;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.StreamCorruptedException;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.RefId;

/** Serializes one value, and notes the refs and attachments in it. Those classes call this from their {@code writeObject}. */
public class ValueOutputStream extends ObjectOutputStream {
    /** Stands in the stream for one of the envelope's arrays. */
    record StoredArray(int place) implements Serializable {}

    /** The value itself, in a stream that starts with the large objects that it captures. */
    record Root(Object value) implements Serializable {}

    private final ValueStore store;
    private final Set<RefId> refs = new LinkedHashSet<>();
    private final Set<Blob> files = new LinkedHashSet<>();
    private final IdentityHashMap<Object, StoredArray> storedArrays = new IdentityHashMap<>(0);

    ValueOutputStream(OutputStream out, ValueStore store) throws IOException {
        super(out);
        this.store = store;
    }

    public void writeRef(RefHandle ref) throws IOException {
        RefId id = store.nameOf(ref);
        refs.add(id);
        writeLong(id.job().value());
        writeLong(id.key());
    }

    public void noteAttached(Blob blob) throws IOException {
        if (store.carries(blob)) {
            files.add(blob);
        }
    }

    List<RefId> refs() {
        return List.copyOf(refs);
    }

    List<Blob> files() {
        return List.copyOf(files);
    }

    /** From now on this array is written as its place in the envelope. */
    void replace(Object array, int place) {
        storedArrays.put(array, new StoredArray(place));
        enableReplaceObject(true);
    }

    /** Has {@link #replaceObject} called with every object. */
    void watchObjects() {
        enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
        StoredArray stored = storedArrays.get(object);
        return stored != null ? stored : object;
    }

    /** As {@link #writeObject}, but throws what went wrong first. */
    void writeValue(Object value) throws IOException {
        try {
            writeObject(value);
            flush();
        } catch (StreamCorruptedException e) {
            // The stream tries to write its own exception to the output, which fails in the same way.
            throw e.getCause() instanceof IOException cause ? cause : e;
        }
    }
}
