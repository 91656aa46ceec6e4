package org.ciranda.internal.raft;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;
import org.ciranda.internal.raft.RaftMessages.RequestVote;
import org.ciranda.internal.raft.RaftMessages.VoteReply;

/** One round of asking the members for their votes. */
final class Election {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final RaftGroup group;
    private final boolean preVote;
    private final LongConsumer termSeen;
    private final Runnable won;
    private int needed;
    private boolean cancelled;

    /** @param termSeen is given the term of each member that refuses */
    Election(RaftGroup group, boolean preVote, LongConsumer termSeen, Runnable won) {
        this.group = group;
        this.preVote = preVote;
        this.termSeen = termSeen;
        this.won = won;
    }

    void start(Bytes firstEntry) {
        if (cancelled) {
            return;
        }
        RaftLog log = group.log();
        RequestVote request = new RequestVote(
                group.id(), group.term() + (preVote ? 1 : 0), preVote, log.lastIndex(), log.lastTerm(), firstEntry);
        needed = log.members().size() / 2 + 1;
        for (Peer member : log.members()) {
            if (member.id().equals(group.self().id())) {
                countVote();
            } else {
                group.messenger()
                        .ask(group.application().locate(member), request, TIMEOUT, this::answered, failure -> {});
            }
        }
    }

    void cancel() {
        cancelled = true;
    }

    private void answered(VoteReply vote) {
        if (vote.granted()) {
            countVote();
        } else {
            termSeen.accept(vote.term());
        }
    }

    private void countVote() {
        if (!cancelled && --needed == 0) {
            won.run();
        }
    }
}
