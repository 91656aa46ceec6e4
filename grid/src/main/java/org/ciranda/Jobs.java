package org.ciranda;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.MapMaker;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.ciranda.comm.Loop;
import org.ciranda.event.JobState;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.client.GridClient;
import org.ciranda.internal.client.JobReport;
import org.ciranda.internal.client.Submission;
import org.ciranda.internal.codec.JobFunction;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.node.LibraryJars;
import org.ciranda.internal.node.LivePeer;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.JobCode;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.worker.code.CodePacker;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that one {@link Grid} has submitted or attached to, and what starting one takes. Thread-safe. */
final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final Duration CLOSING = Duration.ofSeconds(3);

    private final LivePeer peer;
    private final List<JobFunction.CustomCodec> codings;
    private final CodePacker packer;
    private final Random ids;
    private final Set<Line> open = ConcurrentHashMap.newKeySet();
    private final Map<JobId, Job<?>> own = new MapMaker().weakValues().makeMap();
    private volatile boolean closed;

    Jobs(LivePeer peer, List<JobFunction.CustomCodec> codings) {
        this.peer = peer;
        this.codings = codings;
        // A secure generator is slow to start, and a grid of one has nobody's ids to keep clear of.
        this.ids = peer.isNetworked() ? new SecureRandom() : new Random();
        this.packer = new CodePacker(peer.environment().chunks(), jar -> LibraryJars.contains(jar));
    }

    Loop loop() {
        return peer.environment().loop();
    }

    GridClient client() {
        return peer.client();
    }

    Executor threads() {
        return peer.threads();
    }

    LivePeer peer() {
        return peer;
    }

    CodePacker packer() {
        return packer;
    }

    ValueCodec values(@Nullable ClassLoader loader) {
        return new ValueCodec(loader == null ? Jobs.class.getClassLoader() : loader, codings);
    }

    /** Packs a job's function, and starts the job with a line that {@code make} gives for its id. */
    <L extends Line> L submit(Draft draft, JobFunction.Body body, Function<JobId, L> make) {
        requireOpen();
        ChunkStore chunks = peer.environment().chunks();
        Blob function;
        try {
            function = chunks.add(draft.codec()
                    .encode(
                            new JobFunction(
                                    body,
                                    codings,
                                    draft.sameness(),
                                    draft.root().getPackageName()),
                            Limits.CODE_BYTES)
                    .array());
        } catch (IOException e) {
            throw new GridException("The job's function cannot be sent: " + e.getMessage(), e);
        }
        JobId id = JobId.random(peer.self().site(), ids);
        JobSpec job = new JobSpec(
                id,
                draft.name(),
                peer.self().site(),
                peer.siteName(),
                loop().wallMicros(),
                draft.isDurable(),
                new JobCode(draft.code(), function, draft.root().getPackageName()),
                draft.settings(),
                peer.machine());
        L line = make.apply(id);
        line.printTo(draft.printTo());
        peer.submitted().put(id, draft.root().getClassLoader());
        start(line, client -> client.submit(job, line), () -> {
            peer.submitted().remove(id);
            peer.environment()
                    .io()
                    .run(
                            () -> chunks.unpin(function.chunks()),
                            () -> {},
                            e -> LOG.warn("The code cache has failed", e));
        });
        return line;
    }

    Arrivals attach(JobReport report) {
        Arrivals line = new Arrivals(
                this,
                report.status().id(),
                true,
                false,
                values(Thread.currentThread().getContextClassLoader()));
        start(line, client -> client.attach(report, true, line), () -> {});
        return line;
    }

    /** A transient job's results are only here, so attaching to it gives the same object, for as long as that lives. */
    <R extends @Nullable Object> Job<R> remember(Job<R> job, boolean durable) {
        if (!durable) {
            own.put(JobId.parse(job.id()), job);
        }
        return job;
    }

    Optional<Job<?>> remembered(JobId id) {
        return Optional.ofNullable(own.get(id));
    }

    int openCount() {
        return open.size();
    }

    void ended(Line line) {
        open.remove(line);
    }

    void requireOpen() {
        checkState(!closed, "The grid is closed");
    }

    void close() {
        closed = true;
        List<Line> lines = List.copyOf(open);
        CompletableFuture.allOf(lines.stream().map(Line::closing).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, CLOSING.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        lines.forEach(this::abandon);
    }

    private void start(Line line, Function<GridClient, Submission> how, Runnable afterwards) {
        line.start(how, afterwards);
        open.add(line);
        if (closed || line.isOver()) {
            abandon(line);
            ended(line);
        }
    }

    private void abandon(Line line) {
        if (line.outlivesGrid()) {
            line.end(JobState.FAILED, "this grid was closed; the job itself goes on, and can be attached to");
        } else {
            line.end(JobState.CANCELLED, "its submitter closed the grid");
        }
    }
}
