package org.ciranda.task.holder;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Done;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.event.JobState;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.JobStatus;
import org.ciranda.task.Program;
import org.ciranda.task.holder.HolderMessages.Append;
import org.ciranda.task.holder.HolderMessages.Appended;
import org.ciranda.task.holder.HolderMessages.AskVote;
import org.ciranda.task.holder.HolderMessages.Felt;
import org.ciranda.task.holder.HolderMessages.Pulse;
import org.ciranda.task.holder.HolderMessages.Voted;
import org.ciranda.task.holder.Stored.Line;
import org.ciranda.task.holder.Stored.Promise;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.JobMessages.Holding;
import org.ciranda.task.log.JobMessages.Open;
import org.ciranda.task.log.JobMessages.Role;
import org.jspecify.annotations.Nullable;

/** One holder's part in a running job: it follows a keeper, votes for one, or stands itself when there is none. */
final class Replica {
    private static final Duration TICK = Duration.ofMillis(250);

    /** Ticks without a keeper before a holder stands, and up to as many again at random. */
    private static final int PATIENCE = 6;

    /** A holder that has heard from its keeper within this many ticks votes for no other. */
    private static final int LOYALTY = 4;

    /** Puts a forced keeper well ahead of the holders that it has left behind. */
    private static final int FORCED_EPOCHS = 1_000;

    final JobId id;
    final HolderLog log;
    private final Holders holders;
    private final Holders.Host host;
    private final Alarm ticker;
    private final List<Reply<Done>> opening = new ArrayList<>();
    private @Nullable Leadership leadership;
    private @Nullable Election election;
    private @Nullable Peer keeper;
    private @Nullable JobStatus status;
    private @Nullable Program pinned;
    private int silentTicks;
    private int ticksToStand;
    private boolean closed;

    Replica(Holders holders, Holders.Host host, JobId id, HolderLog log) {
        this.holders = holders;
        this.host = host;
        this.id = id;
        this.log = log;
        this.ticker = new Alarm(host.loop(), this::tick);
        log.job().ifPresent(job -> pin(job.program()));
        postpone();
    }

    long epoch() {
        return log.promise().epoch();
    }

    Optional<Holding> holding() {
        return log.job().map(job -> {
            boolean led = leadership != null || (keeper != null && silentTicks < PATIENCE);
            JobStatus known = status != null ? status : JobStatus.of(job, JobState.RUNNING, 0, false, 0, 0, "");
            return new Holding(
                    host.self(),
                    led ? Role.FOLLOWER : Role.STRANDED,
                    known,
                    log.holders(),
                    log.lastEpoch(),
                    log.length());
        });
    }

    /** Starts the log as every holder would from this request, and stands at once, since nobody else is likely to. */
    void open(Peer submitter, Open open, Reply<Done> reply) {
        withProgram(open.job(), submitter, reply, () -> {
            if (log.length() == 0) {
                log.write(Line.of(1, 0, open.holders(), new Entry.Opened(open.job())));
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
                ask.lastEpoch() != log.lastEpoch() ? ask.lastEpoch() > log.lastEpoch() : ask.length() >= log.length();
        if (ask.trial() || loyal) {
            reply.send(new Voted(epoch(), !loyal && complete && ask.epoch() > epoch()));
            return;
        }
        observe(ask.epoch());
        boolean granted = complete
                && ask.epoch() == epoch()
                && log.promise().votedFor().orElse(candidate.id()).equals(candidate.id());
        if (granted) {
            log.write(new Promise(epoch(), Optional.of(candidate.id())));
            postpone();
        }
        Voted voted = new Voted(epoch(), granted);
        log.whenSynced(() -> reply.send(voted));
    }

    void pulse(Peer from, Pulse pulse, Reply<Felt> reply) {
        if (follow(from, pulse.epoch())) {
            status = pulse.status();
        }
        reply.send(new Felt(epoch()));
    }

    void append(Peer from, Append append, Reply<Appended> reply) {
        if (append.after() == 0 && log.length() == 0) {
            withProgram(
                    ((Entry.Opened) append.lines().get(0).decode()).job(),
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
            Peer self = host.self();
            observe(epoch() + FORCED_EPOCHS);
            log.write(new Promise(epoch(), Optional.of(self.id())));
            log.write(Line.of(
                    log.length() + 1,
                    epoch(),
                    List.of(self),
                    new Entry.Kept(host.loop().wallMicros(), self.id())));
            lead();
        }
    }

    void linkLost(Peer peer) {
        if (peer.equals(keeper)) {
            keeper = null;
            ticksToStand = 1 + host.random().nextInt(3);
        }
    }

    /** Steps down if the epoch is a newer one. */
    void observe(long epoch) {
        if (epoch > epoch() && !closed) {
            log.write(new Promise(epoch, Optional.empty()));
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
            holders.resigned(id);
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
            host.fetcher().unpin(pinned);
        }
    }

    /** Asks for votes: first on trial, and if that goes well in earnest. */
    void stand(boolean trial) {
        endElection();
        if (!trial) {
            log.write(new Promise(epoch() + 1, Optional.of(host.self().id())));
        }
        keeper = null;
        election = new Election(host, this, trial, trial ? () -> stand(false) : this::lead);
        log.whenSynced(election::start);
    }

    private void lead() {
        endElection();
        leadership = new Leadership(holders, host, this, holding().orElseThrow().status());
        holders.elected(id, leadership);
    }

    private void take(Peer from, Append append, Reply<Appended> reply) {
        if (!follow(from, append.epoch()) || !log.has(append.after(), append.afterEpoch())) {
            reply.send(new Appended(epoch(), false, retryAfter(append.after())));
            return;
        }
        for (Line line : append.lines()) {
            if (!log.has(line.position(), line.epoch())) {
                log.write(line);
            }
        }
        postpone();
        // Our epoch as it is then: a newer keeper may replace these lines before they are synced.
        log.whenSynced(() -> reply.send(
                new Appended(epoch(), true, append.after() + append.lines().size())));
    }

    /** Skips the whole epoch that does not match, rather than a line at a time. */
    private long retryAfter(long mismatch) {
        long position = Math.min(mismatch, log.length());
        while (mismatch <= log.length() && position > 0 && log.epochAt(position) == log.epochAt(mismatch)) {
            position--;
        }
        return position;
    }

    private boolean follow(Peer from, long epoch) {
        if (epoch < epoch()) {
            return false;
        }
        observe(epoch);
        resign();
        keeper = from;
        silentTicks = 0;
        postpone();
        return true;
    }

    /** A holder has the job's code before its first line, so that it can keep the job when all others are gone. */
    private void withProgram(JobSpec job, Peer source, Reply<?> reply, Runnable then) {
        pin(job.program());
        host.fetcher()
                .obtain(
                        job.program(),
                        List.of(source),
                        () -> {
                            if (!closed) {
                                then.run();
                            }
                        },
                        problem -> reply.refuse(problem.reason()));
    }

    private void pin(Program program) {
        if (pinned == null) {
            pinned = program;
            host.fetcher().pin(program);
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
            host.roster().refresh();
            stand(true);
        }
    }

    private void postpone() {
        ticksToStand = PATIENCE + host.random().nextInt(PATIENCE);
        if (log.length() > 0 && !ticker.isSet()) {
            // Out of step with the other holders.
            ticker.after(Duration.ofNanos(host.random().nextLong(TICK.toNanos())));
        }
    }

    private void endElection() {
        if (election != null) {
            election.end();
            election = null;
        }
    }
}
