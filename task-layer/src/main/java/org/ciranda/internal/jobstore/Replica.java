package org.ciranda.internal.jobstore;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Done;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.event.JobState;
import org.ciranda.internal.jobstore.HolderMessages.Append;
import org.ciranda.internal.jobstore.HolderMessages.Appended;
import org.ciranda.internal.jobstore.HolderMessages.AskVote;
import org.ciranda.internal.jobstore.HolderMessages.Felt;
import org.ciranda.internal.jobstore.HolderMessages.Pulse;
import org.ciranda.internal.jobstore.HolderMessages.Voted;
import org.ciranda.internal.jobstore.Stored.Line;
import org.ciranda.internal.jobstore.Stored.Promise;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.OpenJob;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobCode;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/** One holder's part in a running job: it follows a keeper, votes for one, or stands itself when there is none. */
final class Replica {
    private static final Duration TICK = Duration.ofMillis(250);

    /** Ticks without a keeper before a holder stands, and up to as many again at random. */
    private static final int ELECTION_TICKS = 6;

    /** A holder that has heard from its keeper within this many ticks votes for no other. */
    private static final int LOYALTY = 4;

    /** Puts a forced keeper well ahead of the holders that it has left behind. */
    private static final int FORCED_TERMS = 1_000;

    final JobId id;
    final HolderLog log;
    private final JobStore store;
    private final JobStore.Services services;
    private final ResettableTimer ticker;
    private final List<Reply<Done>> opening = new ArrayList<>();
    private @Nullable Leadership leadership;
    private @Nullable Election election;
    private @Nullable Peer keeper;
    private @Nullable JobStatus status;
    private @Nullable JobCode pinned;
    private int silentTicks;
    private int ticksToStand;
    private boolean closed;

    Replica(JobStore store, JobStore.Services services, JobId id, HolderLog log) {
        this.store = store;
        this.services = services;
        this.id = id;
        this.log = log;
        this.ticker = new ResettableTimer(services.loop(), this::tick);
        log.job().ifPresent(job -> pin(job.code()));
        postpone();
    }

    long term() {
        return log.promise().term();
    }

    Optional<HolderStatus> holding() {
        return log.job().map(job -> {
            boolean led = leadership != null || (keeper != null && silentTicks < ELECTION_TICKS);
            JobStatus known = status != null ? status : JobStatus.of(job, JobState.RUNNING, 0, false, 0, 0, "");
            return new HolderStatus(
                    services.self(),
                    led ? Role.FOLLOWER : Role.STRANDED,
                    known,
                    log.holders(),
                    log.lastTerm(),
                    log.length());
        });
    }

    /** Starts the log as every holder would from this request, and stands at once, since nobody else is likely to. */
    void open(Peer submitter, OpenJob open, Reply<Done> reply) {
        withProgram(open.job(), submitter, reply, () -> {
            if (log.length() == 0) {
                log.write(Line.of(1, 0, open.holders(), new LogEntry.JobOpened(open.job())));
                postpone();
                stand(false);
            }
            opening.add(reply);
            log.whenSynced(() -> {
                opening.remove(reply);
                reply.send(new Done());
            });
        });
    }

    void askVote(Peer candidate, AskVote ask, Reply<Voted> reply) {
        boolean loyal = leadership != null || (keeper != null && silentTicks < LOYALTY);
        boolean complete =
                ask.lastTerm() != log.lastTerm() ? ask.lastTerm() > log.lastTerm() : ask.length() >= log.length();
        if (ask.trial() || loyal) {
            reply.send(new Voted(term(), !loyal && complete && ask.term() > term()));
            return;
        }
        observe(ask.term());
        boolean granted = complete
                && ask.term() == term()
                && log.promise().votedFor().orElse(candidate.id()).equals(candidate.id());
        if (granted) {
            log.write(new Promise(term(), Optional.of(candidate.id())));
            postpone();
        }
        Voted voted = new Voted(term(), granted);
        log.whenSynced(() -> reply.send(voted));
    }

    void pulse(Peer from, Pulse pulse, Reply<Felt> reply) {
        if (follow(from, pulse.term())) {
            status = pulse.status();
        }
        reply.send(new Felt(term()));
    }

    void append(Peer from, Append append, Reply<Appended> reply) {
        if (append.after() == 0 && log.length() == 0) {
            withProgram(
                    ((LogEntry.JobOpened) append.lines().get(0).decode()).job(),
                    from,
                    reply,
                    () -> take(from, append, reply));
        } else {
            take(from, append, reply);
        }
    }

    /** Goes on as the only holder, if it has anything of the job. */
    void force() {
        if (leadership == null && log.job().isPresent()) {
            Peer self = services.self();
            observe(term() + FORCED_TERMS);
            log.write(new Promise(term(), Optional.of(self.id())));
            log.write(Line.of(
                    log.length() + 1,
                    term(),
                    List.of(self),
                    new LogEntry.KeeperStarted(services.loop().wallMicros(), self.id())));
            lead();
        }
    }

    void linkLost(Peer peer) {
        if (peer.equals(keeper)) {
            keeper = null;
            ticksToStand = 1 + services.random().nextInt(3);
        }
    }

    /** Steps down if the epoch is a newer one. */
    void observe(long term) {
        if (term > term() && !closed) {
            log.write(new Promise(term, Optional.empty()));
            resign();
        }
    }

    void resign() {
        keeper = null;
        endElection();
        if (leadership != null) {
            status = leadership.status();
            leadership.close();
            leadership = null;
            store.resigned(id);
            postpone();
        }
    }

    /** The disk has failed, and a submitter should hear why rather than wait. */
    void fail(String reason) {
        opening.forEach(reply -> reply.refuse(reason));
        close();
    }

    void close() {
        closed = true;
        resign();
        ticker.close();
        if (pinned != null) {
            services.fetcher().unpin(pinned);
        }
    }

    /** Asks for votes: first on trial, and if that goes well in earnest. */
    void stand(boolean trial) {
        endElection();
        if (!trial) {
            log.write(new Promise(term() + 1, Optional.of(services.self().id())));
        }
        keeper = null;
        election = new Election(services, this, trial, trial ? () -> stand(false) : this::lead);
        log.whenSynced(election::start);
    }

    private void lead() {
        endElection();
        leadership =
                new Leadership(store, services, this, holding().orElseThrow().status());
        store.elected(id, leadership);
    }

    private void take(Peer from, Append append, Reply<Appended> reply) {
        if (!follow(from, append.term()) || !log.has(append.after(), append.afterTerm())) {
            reply.send(new Appended(term(), false, retryAfter(append.after())));
            return;
        }
        for (Line line : append.lines()) {
            if (!log.has(line.position(), line.term())) {
                log.write(line);
            }
        }
        postpone();
        // Our epoch as it is then: a newer keeper may replace these lines before they are synced.
        log.whenSynced(() -> reply.send(
                new Appended(term(), true, append.after() + append.lines().size())));
    }

    /** Skips the whole epoch that does not match, rather than a line at a time. */
    private long retryAfter(long mismatch) {
        long position = Math.min(mismatch, log.length());
        while (mismatch <= log.length() && position > 0 && log.termAt(position) == log.termAt(mismatch)) {
            position--;
        }
        return position;
    }

    private boolean follow(Peer from, long term) {
        if (term < term()) {
            return false;
        }
        observe(term);
        resign();
        keeper = from;
        silentTicks = 0;
        postpone();
        return true;
    }

    /** A holder has the job's code before its first line, so that it can keep the job when all others are gone. */
    private void withProgram(JobSpec job, Peer source, Reply<?> reply, Runnable then) {
        pin(job.code());
        services.fetcher()
                .obtain(
                        job.code(),
                        List.of(source),
                        () -> {
                            if (!closed) {
                                then.run();
                            }
                        },
                        failure -> reply.refuse(failure.reason()));
    }

    private void pin(JobCode code) {
        if (pinned == null) {
            pinned = code;
            services.fetcher().pin(code);
        }
    }

    private void tick() {
        ticker.after(TICK);
        silentTicks++;
        if (leadership != null) {
            leadership.tick();
        } else if (--ticksToStand <= 0) {
            postpone();
            // Holders may have come back at other addresses.
            services.membership().refresh();
            stand(true);
        }
    }

    private void postpone() {
        ticksToStand = ELECTION_TICKS + services.random().nextInt(ELECTION_TICKS);
        if (log.length() > 0 && !ticker.isSet()) {
            // Out of step with the other holders.
            ticker.after(Duration.ofNanos(services.random().nextLong(TICK.toNanos())));
        }
    }

    private void endElection() {
        if (election != null) {
            election.end();
            election = null;
        }
    }
}
