package org.ciranda.internal.worker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.internal.codec.ValueStore;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.worker.WorkerMessages.Load;
import org.ciranda.internal.worker.code.JarExtractor;
import org.ciranda.internal.worker.code.RefCountedCache;
import org.jspecify.annotations.Nullable;

/** One job's code, as files that all of a node's worker processes read, and the way to the job's executor. Thread-safe. */
final class JobCodeFiles {
    private final JobSpec job;
    private final TaskServices services;
    private final JarExtractor.Code code;
    private final RefCountedCache<JarExtractor.Code, List<Path>> shared;
    private @Nullable List<Path> jars;
    private boolean released;

    JobCodeFiles(
            JobSpec job,
            TaskServices services,
            ValueStore blobs,
            RefCountedCache<JarExtractor.Code, List<Path>> shared) {
        this.job = job;
        this.services = services;
        this.code = new JarExtractor.Code(job.code().code(), blobs);
        this.shared = shared;
    }

    JobId job() {
        return job.id();
    }

    TaskServices services() {
        return services;
    }

    /** Blocks. */
    synchronized Load load() throws IOException {
        if (released) {
            throw new IOException("the job has ended");
        }
        if (jars == null) {
            jars = shared.acquire(code);
        }
        return new Load(
                job.id(),
                jars.stream().map(jar -> jar.toAbsolutePath().toString()).toList(),
                job.code().function(),
                job.graph());
    }

    /** Blocks. */
    synchronized void release() {
        released = true;
        if (jars != null) {
            shared.release(code);
        }
    }
}
