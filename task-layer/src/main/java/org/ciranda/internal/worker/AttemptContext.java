package org.ciranda.internal.worker;

import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.JobId;

/** The attempt that the current thread is running, as its task may see it. */
public interface AttemptContext {
    static Optional<AttemptContext> current() {
        return Optional.ofNullable(AttemptBatchRunner.CURRENT.get());
    }

    JobId job();

    long task();

    boolean isCancelled();

    /** Blocks until the keeper has stored the checkpoint, or has failed to answer. */
    void checkpoint(Serializable state) throws IOException, InterruptedException;

    /** The newest checkpoint of the task, from this attempt or an earlier one. */
    Optional<Object> restore() throws IOException;

    /** Blocks until the job's log has the chunk, and returns its position there. */
    long attach(AttachmentChunk chunk) throws InterruptedException;

    /** Lends the slot out while the task waits for other tasks. */
    void waiting(boolean waiting);
}
