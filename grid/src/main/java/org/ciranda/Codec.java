package org.ciranda;

import java.io.IOException;
import java.io.Serializable;

/** A binary form of your own for inputs, results or checkpoints of one class. It must be thread-safe. */
public interface Codec<T> extends Serializable {
    byte[] encode(T value) throws IOException;

    T decode(byte[] bytes) throws IOException;
}
