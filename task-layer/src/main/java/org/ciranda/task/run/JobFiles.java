package org.ciranda.task.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.task.Blob;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.code.Shared;
import org.ciranda.task.run.WorkerMessages.Load;
import org.ciranda.task.store.ChunkStore;
import org.jspecify.annotations.Nullable;

/** One job's program, as files that all of a node's worker processes read. Blocks, and is thread-safe. */
final class JobFiles {
    private final JobSpec job;
    private final ChunkStore chunks;
    private final Shared<List<Blob>, List<Path>> shared;
    private @Nullable List<Path> jars;
    private boolean released;

    JobFiles(JobSpec job, ChunkStore chunks, Shared<List<Blob>, List<Path>> shared) {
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
            jars = shared.acquire(job.program().code());
        }
        return new Load(
                job.id(),
                jars.stream().map(jar -> jar.toAbsolutePath().toString()).toList(),
                Bytes.wrap(chunks.read(job.program().function())));
    }

    synchronized void release() {
        released = true;
        if (jars != null) {
            shared.release(job.program().code());
        }
    }
}
