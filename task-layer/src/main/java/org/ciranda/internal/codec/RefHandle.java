package org.ciranda.internal.codec;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;
import org.jspecify.annotations.Nullable;

/** What stands behind a user's ref, in a program or in a task. Thread-safe. */
public interface RefHandle {
    /** @throws IllegalStateException if the ref has been closed */
    RefId id();

    /**
     * Completes, on a thread that must not be held up, once the ref's task has an outcome and its blobs are on this machine.
     *
     * @param blocking whether the caller is going to wait, so that a task should lend its slot if that takes long
     */
    CompletableFuture<RefValue> fetch(boolean blocking);

    /** @param shared false for an object that nobody else has, and that the caller may change */
    @Nullable
    Object decode(RefValue value, boolean shared) throws IOException;

    /** Threads on which a value may be decoded, and users' callbacks run. */
    Executor threads();

    void close();
}
