package org.ciranda.internal.worker;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.worker.code.JarExtractor;
import org.ciranda.internal.worker.code.JobClassLoader;
import org.ciranda.internal.worker.code.RefCountedCache;
import org.jspecify.annotations.Nullable;

/**
 * Runs attempts in the node's own JVM. A killed attempt's thread is interrupted and abandoned, and its slot gets
 * another.
 */
public final class ThreadRunner implements TaskRunner.Real {
    private final Loop loop;
    private final Executor threads;
    private final ChunkStore chunks;
    private final Function<JobId, Optional<ClassLoader>> submittedHere;
    private final RefCountedCache<List<Blob>, JobClassLoader> loaders;

    /**
     * @param threads starts whatever it is given at once
     * @param submittedHere the loader of a job that this JVM submitted, whose code is then used as it is
     */
    public ThreadRunner(
            Loop loop,
            Executor threads,
            ScheduledExecutorService timer,
            ChunkStore chunks,
            Path scratch,
            Function<JobId, Optional<ClassLoader>> submittedHere) {
        this.loop = loop;
        this.threads = threads;
        this.chunks = chunks;
        this.submittedHere = submittedHere;
        JarExtractor files = new JarExtractor(chunks, scratch);
        this.loaders = new RefCountedCache<>(
                new RefCountedCache.Lifecycle<>() {
                    @Override
                    public JobClassLoader create(List<Blob> code) throws IOException {
                        return new JobClassLoader(files.create(code));
                    }

                    @Override
                    public void destroy(List<Blob> code, JobClassLoader loader) throws IOException {
                        loader.close();
                        files.destroy(code, loader.jars());
                    }
                },
                timer);
    }

    @Override
    public Session open(JobSpec job) {
        return new ThreadSession(job);
    }

    @Override
    public void close() {
        loaders.close();
    }

    private final class ThreadSession implements Session {
        private final JobSpec job;
        private @Nullable ClassLoader loader;
        private @Nullable LoadedFunction loaded;
        private boolean acquired;
        private boolean closed;

        ThreadSession(JobSpec job) {
            this.job = job;
        }

        @Override
        public Run start(List<Attempt> attempts, Observer observer) {
            AttemptBatchRunner batch =
                    new AttemptBatchRunner(job.id(), this::load, attempts, new LoopObserver(loop, observer));
            threads.execute(batch);
            return batch;
        }

        @Override
        public void close() {
            threads.execute(this::release);
        }

        private synchronized LoadedFunction load() throws IOException {
            if (closed) {
                throw new IOException("the job has ended");
            }
            if (loader == null) {
                loader = submittedHere.apply(job.id()).orElse(null);
            }
            if (loader == null) {
                loader = loaders.acquire(job.code().code());
                acquired = true;
                OutputCapture.install(
                        Charset.forName(System.getProperty("native.encoding")),
                        AttemptBatchRunner::currentRemoteCapture);
            }
            if (loaded == null) {
                loaded = LoadedFunction.of(chunks.read(job.code().function()), loader);
            }
            return loaded;
        }

        private synchronized void release() {
            closed = true;
            if (acquired) {
                loaders.release(job.code().code());
            }
        }
    }
}
