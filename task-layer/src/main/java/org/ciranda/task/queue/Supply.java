package org.ciranda.task.queue;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.task.JobSpec;
import org.ciranda.task.run.Runner;
import org.ciranda.task.store.Fetcher;
import org.jspecify.annotations.Nullable;

/** Gets a job's program onto this node, from a neighbour if that has it and else from the keeper, and opens it. */
final class Supply {
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int TRIES = 10;

    private final Slots.Host host;
    private final JobSpec job;
    private final Reporter reporter;
    private final Runnable ready;
    private final Consumer<String> hopeless;
    private final Alarm again;
    private Runner.@Nullable Session session;
    private boolean fetching;
    private boolean closed;
    private int failures;
    private long asked;
    private Duration fetchTime = Duration.ZERO;

    Supply(Slots.Host host, JobSpec job, Reporter reporter, Runnable ready, Consumer<String> hopeless) {
        this.host = host;
        this.job = job;
        this.reporter = reporter;
        this.ready = ready;
        this.hopeless = hopeless;
        this.again = new Alarm(host.messenger().loop(), this::fetch);
        host.fetcher().pin(job.program());
    }

    boolean isReady() {
        return session != null;
    }

    Runner.Session session() {
        return requireNonNull(session);
    }

    /** How long the program took to come, and so is likely to take to another node. */
    Duration fetchTime() {
        return fetchTime;
    }

    void fetch() {
        if (session == null && !fetching) {
            fetching = true;
            asked = host.messenger().loop().nanos();
            List<Peer> sources = new ArrayList<>();
            // Whoever knows a chunk's hash can fetch it, so only those who may have the code are asked.
            Id own = host.messenger().self().site();
            List<Peer> near = host.overlay().neighbours().stream()
                    .filter(node -> node.site().equals(own) || node.site().equals(job.site()))
                    .toList();
            if (!near.isEmpty()) {
                sources.add(near.get(host.random().nextInt(near.size())));
            }
            sources.remove(reporter.keeper());
            sources.add(reporter.keeper());
            host.fetcher().obtain(job.program(), sources, this::fetched, this::failed);
        }
    }

    void close() {
        closed = true;
        again.close();
        if (session != null) {
            session.close();
        }
        host.fetcher().unpin(job.program());
    }

    private void fetched() {
        if (!closed) {
            fetchTime = Duration.ofNanos(host.messenger().loop().nanos() - asked);
            session = host.runner().open(job);
            ready.run();
        }
    }

    private void failed(Fetcher.Problem problem) {
        fetching = false;
        again.after(PAUSE);
        // While the keeper is being replaced, nobody is at fault.
        if (!closed && (problem.local() || (reporter.isInTouch() && ++failures >= TRIES))) {
            hopeless.accept(problem.reason());
        }
    }
}
