package org.ciranda.internal.worker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.worker.WorkerMessages.Load;
import org.ciranda.internal.worker.code.RefCountedCache;
import org.jspecify.annotations.Nullable;

/** One job's code, as files that all of a node's worker processes read. Blocks, and is thread-safe. */
final class JobCodeFiles {
    private final JobSpec job;
    private final ChunkStore chunks;
    private final RefCountedCache<List<Blob>, List<Path>> shared;
    private @Nullable List<Path> jars;
    private boolean released;

    JobCodeFiles(JobSpec job, ChunkStore chunks, RefCountedCache<List<Blob>, List<Path>> shared) {
        this.job = job;
        this.chunks = chunks;
        this.shared = shared;
    }

    JobId job() {
        return job.id();
    }

    synchronized Load load() throws IOException {
        if (released) {
            throw new IOException("the job has ended");
        }
        if (jars == null) {
            jars = shared.acquire(job.code().code());
        }
        return new Load(
                job.id(),
                jars.stream().map(jar -> jar.toAbsolutePath().toString()).toList(),
                Bytes.wrap(chunks.read(job.code().function())));
    }

    synchronized void release() {
        released = true;
        if (jars != null) {
            shared.release(job.code().code());
        }
    }
}
