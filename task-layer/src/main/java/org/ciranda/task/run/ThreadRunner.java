package org.ciranda.task.run;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.ciranda.comm.Loop;
import org.ciranda.task.Attempt;
import org.ciranda.task.Blob;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.code.JarFiles;
import org.ciranda.task.code.JobClassLoader;
import org.ciranda.task.code.Shared;
import org.ciranda.task.store.ChunkStore;
import org.jspecify.annotations.Nullable;

/** Runs attempts in the node's own JVM. A killed one is interrupted and forgotten: its slot gets another thread. */
public final class ThreadRunner implements Runner.Real {
    private final Loop loop;
    private final Executor threads;
    private final ChunkStore chunks;
    private final Function<JobId, Optional<ClassLoader>> submittedHere;
    private final Shared<List<Blob>, JobClassLoader> loaders;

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
        JarFiles files = new JarFiles(chunks, scratch);
        this.loaders = new Shared<>(
                new Shared.Lifecycle<>() {
                    @Override
                    public JobClassLoader make(List<Blob> code) throws IOException {
                        return new JobClassLoader(files.make(code));
                    }

                    @Override
                    public void end(List<Blob> code, JobClassLoader loader) throws IOException {
                        loader.close();
                        files.end(code, loader.jars());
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
        private @Nullable Loaded loaded;
        private boolean acquired;
        private boolean closed;

        ThreadSession(JobSpec job) {
            this.job = job;
        }

        @Override
        public Run start(List<Attempt> attempts, Observer observer) {
            Batch batch = new Batch(job.id(), this::load, attempts, new OnLoop(loop, observer));
            threads.execute(batch);
            return batch;
        }

        @Override
        public void close() {
            threads.execute(this::release);
        }

        private synchronized Loaded load() throws IOException {
            if (closed) {
                throw new IOException("the job has ended");
            }
            if (loader == null) {
                loader = submittedHere.apply(job.id()).orElse(null);
            }
            if (loader == null) {
                loader = loaders.acquire(job.program().code());
                acquired = true;
                Transcript.install(Charset.forName(System.getProperty("native.encoding")), Batch::remoteTranscript);
            }
            if (loaded == null) {
                loaded = Loaded.of(chunks.read(job.program().function()), loader);
            }
            return loaded;
        }

        private synchronized void release() {
            closed = true;
            if (acquired) {
                loaders.release(job.program().code());
            }
        }
    }
}
