package org.ciranda.internal.jobstore;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.internal.jobstore.LogRepair.CopyEntries;
import org.ciranda.internal.jobstore.LogRepair.Entries;
import org.ciranda.internal.protocol.JobId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has this node's damaged logs of ended jobs copied again, and serves the other holders' copying. */
final class LogRepairs {

    private static final Logger LOG = LoggerFactory.getLogger(LogRepairs.class);

    private final JobStore.Services services;
    private final JobLogFiles files;
    private final JobArchive archive;
    private final Set<JobId> underWay = new HashSet<>();

    LogRepairs(JobStore.Services services, JobLogFiles files, JobArchive archive) {
        this.services = services;
        this.files = files;
        this.archive = archive;
    }

    void serve(CopyEntries request, Reply<Entries> reply) {
        archive.readable(request.job())
                .filter(end -> end.position() == request.position() && end.term() == request.term())
                .filter(end -> request.from() >= 1 && request.from() <= end.position())
                .ifPresentOrElse(
                        end -> archive.logs()
                                .readEntries(
                                        request.job(),
                                        end,
                                        request.from(),
                                        entries -> reply.send(new Entries(entries)),
                                        reply::refuse),
                        () -> reply.refuse("it does not have that log"));
    }

    /** Starts on each damaged log that is not being copied. */
    void start() {
        List.copyOf(archive.logs().damaged()).forEach(job -> archive.end(job).ifPresent(end -> start(job, end)));
    }

    private void start(JobId job, JobEnd end) {
        Messenger messenger = services.messenger();
        List<Peer> others = end.holders().stream()
                .filter(holder -> !holder.id().equals(messenger.self().id()))
                .map(services.membership()::locate)
                .toList();
        if (!others.isEmpty() && underWay.add(job)) {
            new LogRepair(messenger, files, job, end, others, () -> archive.hasLog(job))
                    .start(whole -> finished(job, whole));
        }
    }

    private void finished(JobId job, boolean whole) {
        underWay.remove(job);
        if (whole) {
            LOG.info("Job {}: this node has copied its results again from another holder", job);
            archive.logs().close(job);
        }
    }
}
