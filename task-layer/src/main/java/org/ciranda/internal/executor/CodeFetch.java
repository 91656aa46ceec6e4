package org.ciranda.internal.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.data.KeeperCalls;
import org.ciranda.internal.data.ValueFetch;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.worker.TaskRunner;
import org.ciranda.internal.worker.TaskServices;
import org.jspecify.annotations.Nullable;

/** Fetches a job's code and function, and opens a session for them. */
final class CodeFetch {
    private final SlotScheduler.Services services;
    private final JobSpec job;
    private final KeeperCalls keeper;
    private final Consumer<String> onFailure;
    private final Runnable onReady;
    private final TaskServices requests;
    private final ValueFetch fetch;
    private TaskRunner.@Nullable Session session;
    private boolean fetching;
    private Duration fetchTime = Duration.ZERO;

    CodeFetch(
            SlotScheduler.Services services,
            JobSpec job,
            KeeperCalls keeper,
            TaskServices requests,
            Runnable onReady,
            Consumer<String> onFailure) {
        this.services = services;
        this.job = job;
        this.keeper = keeper;
        this.requests = requests;
        this.onReady = onReady;
        this.onFailure = onFailure;
        this.fetch = new ValueFetch(services.messenger().loop(), services.blobs(), BlobPins.CODE_LINGER);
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

    Optional<String> whyWaiting() {
        return Optional.of(fetch.waiting()).filter(why -> !why.isEmpty());
    }

    void fetch() {
        if (session == null && !fetching) {
            fetching = true;
            long startedAt = services.messenger().loop().nanos();
            fetch.kept(job.code().blobs(), keeper, () -> fetched(startedAt), reason -> {
                fetching = false;
                onFailure.accept(reason);
            });
        }
    }

    void close() {
        fetch.close();
        if (session != null) {
            session.close();
        }
    }

    private void fetched(long startedAt) {
        fetchTime = Duration.ofNanos(services.messenger().loop().nanos() - startedAt);
        session = services.runner().open(job, requests);
        onReady.run();
    }
}
