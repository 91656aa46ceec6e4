package org.ciranda.internal.jobstore;

import java.time.Duration;
import org.ciranda.comm.Peer;
import org.ciranda.internal.jobstore.HolderMessages.AskVote;
import org.ciranda.internal.jobstore.HolderMessages.Voted;

/** One round of asking the holders for their votes. */
final class Election {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final JobStore.Services services;
    private final Replica replica;
    private final boolean trial;
    private final Runnable won;
    private int needed;
    private boolean ended;

    Election(JobStore.Services services, Replica replica, boolean trial, Runnable won) {
        this.services = services;
        this.replica = replica;
        this.trial = trial;
        this.won = won;
    }

    void start() {
        if (ended) {
            return;
        }
        HolderLog log = replica.log;
        AskVote ask = new AskVote(replica.id, replica.term() + (trial ? 1 : 0), trial, log.length(), log.lastTerm());
        needed = log.holders().size() / 2 + 1;
        for (Peer holder : log.holders()) {
            if (holder.id().equals(services.self().id())) {
                count();
            } else {
                services.messenger()
                        .ask(services.membership().locate(holder), ask, TIMEOUT, this::voted, failure -> {});
            }
        }
    }

    void end() {
        ended = true;
    }

    private void voted(Voted vote) {
        if (vote.granted()) {
            count();
        } else {
            replica.observe(vote.term());
        }
    }

    private void count() {
        if (!ended && --needed == 0) {
            won.run();
        }
    }
}
