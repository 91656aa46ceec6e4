package org.ciranda.task.holder;

import java.time.Duration;
import org.ciranda.comm.Peer;
import org.ciranda.task.holder.HolderMessages.AskVote;
import org.ciranda.task.holder.HolderMessages.Voted;

/** One round of asking the holders for their votes. */
final class Election {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Holders.Host host;
    private final Replica replica;
    private final boolean trial;
    private final Runnable won;
    private int needed;
    private boolean ended;

    Election(Holders.Host host, Replica replica, boolean trial, Runnable won) {
        this.host = host;
        this.replica = replica;
        this.trial = trial;
        this.won = won;
    }

    void start() {
        if (ended) {
            return;
        }
        HolderLog log = replica.log;
        AskVote ask = new AskVote(replica.id, replica.epoch() + (trial ? 1 : 0), trial, log.length(), log.lastEpoch());
        needed = log.holders().size() / 2 + 1;
        for (Peer holder : log.holders()) {
            if (holder.id().equals(host.self().id())) {
                count();
            } else {
                host.messenger().ask(host.roster().locate(holder), ask, PATIENCE, this::voted, failure -> {});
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
            replica.observe(vote.epoch());
        }
    }

    private void count() {
        if (!ended && --needed == 0) {
            won.run();
        }
    }
}
