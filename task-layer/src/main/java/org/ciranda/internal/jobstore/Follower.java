package org.ciranda.internal.jobstore;

import java.time.Duration;
import org.ciranda.comm.Peer;
import org.ciranda.internal.jobstore.HolderMessages.Append;
import org.ciranda.internal.jobstore.HolderMessages.Appended;
import org.ciranda.internal.jobstore.HolderMessages.Pulse;
import org.ciranda.internal.protocol.JobStatus;

/** The keeper's link to another holder: it sends the lines that that one lacks, one batch at a time. */
final class Follower {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final JobStore.Services services;
    private final Replica replica;
    private final long term;
    private final Runnable advanced;
    private final Peer peer;
    private long next;
    private long matched;
    private int silentTicks;
    private boolean sending;
    private boolean resting;
    private boolean closed;

    Follower(JobStore.Services services, Replica replica, Peer peer, Runnable advanced) {
        this.services = services;
        this.replica = replica;
        this.term = replica.term();
        this.peer = peer;
        this.advanced = advanced;
        this.next = replica.log.length();
    }

    Peer peer() {
        return services.membership().locate(peer);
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
        services.messenger()
                .ask(
                        peer(),
                        new Pulse(replica.id, term, status),
                        TIMEOUT,
                        felt -> {
                            silentTicks = 0;
                            replica.observe(felt.term());
                        },
                        failure -> {});
        send();
    }

    void send() {
        HolderLog log = replica.log;
        if (!sending && !resting && !closed && next <= log.length()) {
            sending = true;
            long after = next - 1;
            long afterTerm = log.termAt(after);
            log.read(
                    next,
                    log.length(),
                    lines -> {
                        Append append = new Append(replica.id, term, after, afterTerm, lines);
                        services.messenger().ask(peer(), append, TIMEOUT, this::answered, failure -> rest());
                    },
                    e -> rest());
        }
    }

    void close() {
        closed = true;
    }

    private void answered(Appended answer) {
        sending = false;
        replica.observe(answer.term());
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
