package org.ciranda.internal.raft;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.storage.DiskUse;

/** A member's role as the leader of one term. An entry is committed once a majority of the members have it on disk. */
public final class RaftLeader {
    /** Ticks without a majority, after which another leader may have been elected. */
    private static final int QUORUM_TICKS = 16;

    /** Ticks for which slow members may still catch up with a log that has ended. */
    private static final int FINISH_TICKS = 8;

    private final RaftGroup group;
    private final RaftLog log;
    private final long term;
    private final LongConsumer termSeen;
    private final Map<Id, Replicator> followers = new LinkedHashMap<>();
    private final MembershipPlanner planner;
    private final CoalescedTask replicate;
    private final CoalescedTask announceCommit;
    private List<Peer> candidates = List.of();
    private OptionalLong finalIndex = OptionalLong.empty();
    private long syncedIndex;
    private long commitIndex;
    private int finishTicks;
    private boolean closed;

    /** @param termSeen is given the term of each reply */
    RaftLeader(RaftGroup group, LongConsumer termSeen) {
        this.group = group;
        this.log = group.log();
        this.term = group.term();
        this.termSeen = termSeen;
        this.planner = new MembershipPlanner(group.self(), followers);
        this.replicate = new CoalescedTask(group.messenger().loop(), this::replicate);
        this.announceCommit = new CoalescedTask(group.messenger().loop(), () -> {
            if (!closed) {
                group.application().committed();
            }
        });
        log.members().forEach(this::addFollower);
    }

    public long term() {
        return term;
    }

    /** 0 until an entry of this term is committed, which commits all earlier ones too. */
    public long commitIndex() {
        return commitIndex;
    }

    /** Whether this member has stepped down. */
    public boolean isClosed() {
        return closed;
    }

    /** Returns the entry's index. */
    public long append(Bytes payload) {
        return write(List.of(), payload);
    }

    /** Names the nodes that could become members, best first. */
    public void setCandidates(List<Peer> nodes) {
        candidates = nodes;
    }

    /** The members, and any learner. */
    public List<Peer> replicas() {
        return Stream.concat(
                        Stream.concat(log.members().stream(), Stream.of(group.self())),
                        followers.values().stream().map(Replicator::follower))
                .collect(Collectors.toMap(Peer::id, peer -> peer, (first, same) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .toList();
    }

    /** How full the disk budgets are of this member, and of the others that answer. */
    public Map<Peer, DiskUse> memberDisks() {
        Map<Peer, DiskUse> disks = new LinkedHashMap<>();
        disks.put(group.self(), log.diskUse());
        for (Replicator follower : followers.values()) {
            if (follower.silentTicks() < QUORUM_TICKS && follower.isMember()) {
                follower.disk().ifPresent(disk -> disks.put(follower.follower(), disk));
            }
        }
        return disks;
    }

    /** As {@link #replicas}, with those first that have most of the log, and so are likely to answer. */
    public List<Peer> replicasByProgress() {
        ToLongFunction<Peer> progress = peer -> Optional.ofNullable(followers.get(peer.id()))
                .map(Replicator::matchIndex)
                .orElse(Long.MAX_VALUE);
        return replicas().stream()
                .sorted(Comparator.comparingLong(progress).reversed())
                .toList();
    }

    /** The committed entry at this index is the last that matters. {@link RaftApplication#finished} follows. */
    public void finish(long index) {
        finalIndex = OptionalLong.of(index);
        // A short log may end before the first tick has given its only member a learner.
        if (log.members().size() == 1) {
            planner.plan(log.members(), candidates, commitIndex).learner().ifPresent(this::addFollower);
        }
        replicate.request();
    }

    /** Returns false if no majority has answered for so long that this member must step down. */
    boolean tick() {
        Bytes payload = group.application().heartbeatPayload();
        followers.values().forEach(follower -> follower.tick(payload, commitIndex));
        finishTicks += finalIndex.isPresent() ? 1 : 0;
        if (majority(follower -> -follower.silentTicks(), 0) < -QUORUM_TICKS) {
            return false;
        }
        if (finalIndex.isPresent()) {
            advance();
        } else if (commitIndex >= log.membersIndex() && commitIndex > 0) {
            changeMembers();
        }
        return true;
    }

    void close() {
        closed = true;
        followers.values().forEach(Replicator::close);
    }

    private long write(List<Peer> newMembers, Bytes payload) {
        checkState(!closed, "The leader has been replaced");
        log.write(new LogRecord.Entry(log.lastIndex() + 1, term, newMembers, payload));
        replicate.request();
        return log.lastIndex();
    }

    private void replicate() {
        if (!closed) {
            long lastIndex = log.lastIndex();
            log.whenSynced(() -> {
                syncedIndex = lastIndex;
                advance();
            });
            followers.values().forEach(Replicator::send);
        }
    }

    private void advance() {
        if (closed) {
            return;
        }
        // Counting copies proves nothing about an earlier term's entry: it is committed only with one of ours.
        long replicated = majority(Replicator::matchIndex, syncedIndex);
        if (replicated > commitIndex && log.termAt(replicated) == term) {
            commitIndex = replicated;
            announceCommit.request();
        }
        if (finalIndex.isPresent() && (finishTicks >= FINISH_TICKS || allHave(finalIndex.getAsLong()))) {
            group.application().finished();
        }
    }

    private boolean allHave(long index) {
        return syncedIndex >= index && followers.values().stream().allMatch(follower -> follower.matchIndex() >= index);
    }

    /** The greatest value that a majority of the members reach. */
    private long majority(ToLongFunction<Replicator> measure, long own) {
        long[] values = new long[log.members().size()];
        for (int i = 0; i < values.length; i++) {
            Replicator follower = followers.get(log.members().get(i).id());
            values[i] = follower == null ? own : measure.applyAsLong(follower);
        }
        Arrays.sort(values);
        return values[(values.length - 1) / 2];
    }

    private void changeMembers() {
        MembershipPlanner.Plan plan = planner.plan(log.members(), candidates, commitIndex);
        if (!plan.members().equals(log.members())) {
            if (group.application().firstUnfilled() <= log.lastIndex()) {
                return;
            }
            write(plan.members(), group.application().emptyEntry());
        }
        Set<Id> wanted = Stream.concat(plan.members().stream(), plan.learner().stream())
                .map(Peer::id)
                .collect(Collectors.toSet());
        for (Id gone :
                followers.keySet().stream().filter(id -> !wanted.contains(id)).toList()) {
            requireNonNull(followers.remove(gone)).close();
        }
        plan.learner().ifPresent(this::addFollower);
    }

    private void addFollower(Peer peer) {
        if (!peer.id().equals(group.self().id())) {
            followers.computeIfAbsent(peer.id(), unused -> new Replicator(group, peer, new ReplicatorEvents()));
        }
    }

    private final class ReplicatorEvents implements Replicator.Leader {
        @Override
        public void termSeen(long seen) {
            termSeen.accept(seen);
        }

        @Override
        public void advance() {
            RaftLeader.this.advance();
        }

        @Override
        public long appendEmpty() {
            return append(group.application().emptyEntry());
        }
    }
}
