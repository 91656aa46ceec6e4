package org.ciranda.internal.raft;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;
import org.ciranda.internal.raft.RaftMessages.AppendEntries;
import org.ciranda.internal.raft.RaftMessages.AppendReply;
import org.ciranda.internal.raft.RaftMessages.Heartbeat;

/** The leader's link to one follower. It sends the entries that the follower lacks, one batch at a time. */
final class Replicator implements MembershipPlanner.Follower {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final RaftGroup group;
    private final Peer follower;
    private final long term;
    private final LongConsumer termSeen;
    private final Runnable advanced;
    private long nextIndex;
    private long matchIndex;
    private int silentTicks;
    private boolean sending;
    private boolean backingOff;
    private boolean closed;

    Replicator(RaftGroup group, Peer follower, LongConsumer termSeen, Runnable advanced) {
        this.group = group;
        this.follower = follower;
        this.term = group.term();
        this.termSeen = termSeen;
        this.advanced = advanced;
        this.nextIndex = group.log().lastIndex();
    }

    @Override
    public long matchIndex() {
        return matchIndex;
    }

    @Override
    public int silentTicks() {
        return silentTicks;
    }

    void tick(Bytes heartbeatPayload) {
        silentTicks++;
        backingOff = false;
        group.messenger()
                .ask(
                        address(),
                        new Heartbeat(group.id(), term, heartbeatPayload),
                        TIMEOUT,
                        ack -> {
                            silentTicks = 0;
                            termSeen.accept(ack.term());
                        },
                        failure -> {});
        send();
    }

    void send() {
        RaftLog log = group.log();
        if (!sending && !backingOff && !closed && nextIndex <= log.lastIndex()) {
            sending = true;
            long previousIndex = nextIndex - 1;
            long previousTerm = log.termAt(previousIndex);
            log.read(
                    nextIndex,
                    log.lastIndex(),
                    entries -> {
                        AppendEntries request =
                                new AppendEntries(group.id(), term, previousIndex, previousTerm, entries);
                        group.messenger().ask(address(), request, TIMEOUT, this::answered, failure -> backOff());
                    },
                    e -> backOff());
        }
    }

    void close() {
        closed = true;
    }

    private void answered(AppendReply reply) {
        sending = false;
        termSeen.accept(reply.term());
        if (!closed) {
            nextIndex = reply.lastIndex() + 1;
            matchIndex = reply.success() ? reply.lastIndex() : Math.min(matchIndex, reply.lastIndex());
            advanced.run();
            send();
        }
    }

    /** Until the next tick. */
    private void backOff() {
        sending = false;
        backingOff = true;
    }

    private Peer address() {
        return group.application().locate(follower);
    }
}
