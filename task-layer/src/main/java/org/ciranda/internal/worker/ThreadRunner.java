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
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.protocol.Attempt;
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
    private final TaskValues.Shared shared;
    private final Function<JobId, Optional<ClassLoader>> submittedHere;
    private final RefCountedCache<JarExtractor.Code, JobClassLoader> loaders;

    /**
     * @param threads starts whatever it is given at once
     * @param submittedHere the loader of a job that this JVM submitted, whose code is then used as it is
     */
    public ThreadRunner(
            Loop loop,
            Executor threads,
            ScheduledExecutorService timer,
            BlobFolder blobs,
            Path scratch,
            Function<JobId, Optional<ClassLoader>> submittedHere) {
        this.loop = loop;
        this.threads = threads;
        this.shared = new TaskValues.Shared(blobs, new DecodedValues(), threads, AttemptBatchRunner::ofThisThread);
        this.submittedHere = submittedHere;
        JarExtractor files = new JarExtractor(scratch);
        this.loaders = new RefCountedCache<>(
                new RefCountedCache.Lifecycle<>() {
                    @Override
                    public JobClassLoader create(JarExtractor.Code code) throws IOException {
                        return new JobClassLoader(files.create(code));
                    }

                    @Override
                    public void destroy(JarExtractor.Code code, JobClassLoader loader) throws IOException {
                        shared.decoded().forget(loader);
                        loader.close();
                        files.destroy(code, loader.jars());
                    }
                },
                timer);
    }

    @Override
    public Session open(JobSpec job, TaskServices services) {
        return new ThreadSession(job, new TaskValues(shared, NodeLink.direct(loop, services)));
    }

    @Override
    public void close() {
        loaders.close();
    }

    private final class ThreadSession implements Session {
        private final JobSpec job;
        private final TaskValues values;
        private final JarExtractor.Code code;
        private @Nullable ClassLoader loader;
        private @Nullable LoadedFunction loaded;
        private boolean acquired;
        private boolean closed;

        ThreadSession(JobSpec job, TaskValues values) {
            this.job = job;
            this.values = values;
            this.code = new JarExtractor.Code(job.code().code(), values);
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
                loader = loaders.acquire(code);
                acquired = true;
                OutputCapture.install(
                        Charset.forName(System.getProperty("native.encoding")),
                        AttemptBatchRunner::currentRemoteCapture);
            }
            if (loaded == null) {
                loaded = LoadedFunction.of(job.code().function(), loader, values, job.graph());
            }
            return loaded;
        }

        private synchronized void release() {
            closed = true;
            if (loaded != null) {
                shared.decoded().forget(loaded.codec());
            }
            if (acquired) {
                loaders.release(code);
            }
        }
    }
}
