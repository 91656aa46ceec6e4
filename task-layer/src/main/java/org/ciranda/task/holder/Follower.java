package org.ciranda.task.holder;

import java.time.Duration;
import org.ciranda.comm.Peer;
import org.ciranda.task.JobStatus;
import org.ciranda.task.holder.HolderMessages.Append;
import org.ciranda.task.holder.HolderMessages.Appended;
import org.ciranda.task.holder.HolderMessages.Pulse;

/** The keeper's link to another holder: it sends the lines that that one lacks, one batch at a time. */
final class Follower {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Holders.Host host;
    private final Replica replica;
    private final long epoch;
    private final Runnable advanced;
    private final Peer peer;
    private long next;
    private long matched;
    private int silentTicks;
    private boolean sending;
    private boolean resting;
    private boolean closed;

    Follower(Holders.Host host, Replica replica, Peer peer, Runnable advanced) {
        this.host = host;
        this.replica = replica;
        this.epoch = replica.epoch();
        this.peer = peer;
        this.advanced = advanced;
        this.next = replica.log.length();
    }

    Peer peer() {
        return host.roster().locate(peer);
    }

    /** How far its log is known to match ours, on its disk. */
    long matched() {
        return matched;
    }

    int silentTicks() {
        return silentTicks;
    }

    void tick(JobStatus status) {
        silentTicks++;
        resting = false;
        host.messenger()
                .ask(
                        peer(),
                        new Pulse(replica.id, epoch, status),
                        PATIENCE,
                        felt -> {
                            silentTicks = 0;
                            replica.observe(felt.epoch());
                        },
                        failure -> {});
        send();
    }

    void send() {
        HolderLog log = replica.log;
        if (!sending && !resting && !closed && next <= log.length()) {
            sending = true;
            long after = next - 1;
            long afterEpoch = log.epochAt(after);
            log.read(
                    next,
                    log.length(),
                    lines -> {
                        Append append = new Append(replica.id, epoch, after, afterEpoch, lines);
                        host.messenger().ask(peer(), append, PATIENCE, this::answered, failure -> rest());
                    },
                    e -> rest());
        }
    }

    void close() {
        closed = true;
    }

    private void answered(Appended answer) {
        sending = false;
        replica.observe(answer.epoch());
        if (!closed) {
            next = answer.length() + 1;
            matched = answer.taken() ? answer.length() : Math.min(matched, answer.length());
            advanced.run();
            send();
        }
    }

    private void rest() {
        sending = false;
        resting = true;
    }
}
