package org.ciranda.internal.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.RefHandle;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Blob;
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

    /** Stores bytes on this node, for the result to name. */
    Blob attach(InputStream bytes) throws IOException;

    /** The codec of the job's values, if the job is a graph. The task then spawns into that graph. */
    Optional<ValueCodec> graphCodec();

    /** Adds tasks with these inputs to the job's graph, and returns their refs. */
    List<RefHandle> spawn(List<Bytes> inputs) throws IOException;

    /** Blocks until the keeper has the tasks that were spawned so far, so that their refs can be given to other jobs. */
    void flushSpawns() throws IOException;

    /** Lends the slot out while the task waits for other tasks. */
    void waiting(boolean waiting);
}
