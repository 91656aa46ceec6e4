package org.ciranda.cli.monitor;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Site;
import org.ciranda.cli.sites.SiteRow;
import org.ciranda.event.Event.SitesSeen;
import org.ciranda.event.Event.SitesSeen.Sighting;
import org.ciranda.history.History;

/** Keeps a history up to date with what this site knows of the others, for the monitor to show. */
public final class SiteStatusRecorder implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Grid client;
    private final History history;
    private List<Site> recorded = List.of();

    public SiteStatusRecorder(Grid client, History history) {
        this.client = client;
        this.history = history;
        var unused = timer.scheduleWithFixedDelay(this::poll, 0, 1, TimeUnit.SECONDS);
    }

    public synchronized void record(List<Site> sites) {
        if (sites.equals(recorded)) {
            return;
        }
        recorded = sites;
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        List<Sighting> seen = sites.stream().map(SiteStatusRecorder::sighting).toList();
        sites.stream()
                .filter(site -> site.status() == Site.Status.OWN)
                .forEach(own -> history.onEvents(List.of(new SitesSeen(now, own.name(), seen))));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void poll() {
        try {
            record(client.sites());
        } catch (GridException unreachable) {
            // The history keeps what it last received, and the next round tries again.
        }
    }

    private static Sighting sighting(Site site) {
        return new Sighting(
                site.name(),
                SiteRow.status(site),
                site.credibility(),
                site.results(),
                site.passed(),
                MICROSECONDS.convert(site.balance()),
                MICROSECONDS.convert(site.received()),
                MICROSECONDS.convert(site.given()));
    }
}
