package org.ciranda.internal.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.blob.ChunkFetcher;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.worker.TaskRunner;
import org.jspecify.annotations.Nullable;

/** Fetches a job's code, from a neighbour if that has it and otherwise from the keeper, and opens a session for it. */
final class CodeFetch {
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);
    private static final int MAX_TRIES = 10;

    private final SlotScheduler.Services services;
    private final JobSpec job;
    private final KeeperReporter reporter;
    private final Runnable onReady;
    private final Consumer<String> onFailure;
    private final ResettableTimer retryTimer;
    private TaskRunner.@Nullable Session session;
    private boolean fetching;
    private boolean closed;
    private int failures;
    private long startedAt;
    private Duration fetchTime = Duration.ZERO;

    CodeFetch(
            SlotScheduler.Services services,
            JobSpec job,
            KeeperReporter reporter,
            Runnable onReady,
            Consumer<String> onFailure) {
        this.services = services;
        this.job = job;
        this.reporter = reporter;
        this.onReady = onReady;
        this.onFailure = onFailure;
        this.retryTimer = new ResettableTimer(services.messenger().loop(), this::fetch);
        services.fetcher().pin(job.code());
    }

    boolean isReady() {
        return session != null;
    }

    TaskRunner.Session session() {
        return requireNonNull(session);
    }

    /** How long the fetch took. It estimates how long another node would need. */
    Duration fetchTime() {
        return fetchTime;
    }

    void fetch() {
        if (session == null && !fetching) {
            fetching = true;
            startedAt = services.messenger().loop().nanos();
            List<Peer> sources = new ArrayList<>();
            // Anyone who knows a chunk's hash can fetch it, so only sites that may see the code are asked.
            Id own = services.messenger().self().site();
            List<Peer> neighbours = services.overlay().neighbours().stream()
                    .filter(node -> node.site().equals(own) || node.site().equals(job.site()))
                    .toList();
            if (!neighbours.isEmpty()) {
                sources.add(neighbours.get(services.random().nextInt(neighbours.size())));
            }
            sources.remove(reporter.keeper());
            sources.add(reporter.keeper());
            services.fetcher().obtain(job.code(), sources, this::fetched, this::failed);
        }
    }

    void close() {
        closed = true;
        retryTimer.close();
        if (session != null) {
            session.close();
        }
        services.fetcher().unpin(job.code());
    }

    private void fetched() {
        if (!closed) {
            fetchTime = Duration.ofNanos(services.messenger().loop().nanos() - startedAt);
            session = services.runner().open(job);
            onReady.run();
        }
    }

    private void failed(ChunkFetcher.FetchFailure failure) {
        fetching = false;
        retryTimer.after(RETRY_DELAY);
        // Failures do not count while the keeper is being replaced.
        if (!closed && (failure.local() || (reporter.isKeeperAnswering() && ++failures >= MAX_TRIES))) {
            onFailure.accept(failure.reason());
        }
    }
}
