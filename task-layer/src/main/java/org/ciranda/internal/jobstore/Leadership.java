package org.ciranda.internal.jobstore;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.internal.jobstore.Stored.Line;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.LogPage;
import org.jspecify.annotations.Nullable;

/** The log in the hands of this epoch's keeper. An entry is committed once a majority of the holders have synced it. */
final class Leadership implements JobLog {
    /** Ticks without a majority, after which another may have been elected. */
    private static final int LONELY = 16;

    /** Ticks for which slow holders may still catch up with a job that has ended. */
    private static final int SEALING = 8;

    private final JobStore store;
    private final JobStore.Services services;
    private final Replica replica;
    private final HolderLog log;
    private final long term;
    private final Map<Id, Follower> followers = new LinkedHashMap<>();
    private final Succession succession;
    private final CoalescedTask replicate;
    private final Runnable unwatch;
    private CoalescedTask announce;
    private JobStatus status;
    private @Nullable Seal seal;
    private long synced;
    private long committed;
    private int sealingTicks;
    private boolean closed;

    Leadership(JobStore store, JobStore.Services services, Replica replica, JobStatus status) {
        this.store = store;
        this.services = services;
        this.replica = replica;
        this.log = replica.log;
        this.term = replica.term();
        this.status = status;
        Loop loop = services.loop();
        replicate = new CoalescedTask(loop, this::replicate);
        announce = new CoalescedTask(loop, () -> {});
        succession = new Succession(services.self(), replica.id);
        log.holders().forEach(this::follower);
        unwatch = services.membership().watch(succession::roster);
    }

    JobStatus status() {
        return store.keptStatus(replica.id).orElse(status);
    }

    @Override
    public long term() {
        return term;
    }

    @Override
    public long committed() {
        return committed;
    }

    @Override
    public long append(LogEntry entry) {
        return write(List.of(), entry);
    }

    @Override
    public void onCommit(Runnable listener) {
        announce = new CoalescedTask(services.loop(), () -> {
            if (!closed) {
                listener.run();
            }
        });
    }

    @Override
    public void read(long from, Consumer<LogPage> read, Consumer<String> failed) {
        log.readPage(
                from,
                committed,
                page -> {
                    if (!closed) {
                        read.accept(page);
                    }
                },
                failed);
    }

    @Override
    public void ended(long position, JobStatus end) {
        seal = new Seal(position, log.termAt(position), end, log.holders(), false);
        replicate.request();
    }

    void tick() {
        status = status();
        followers.values().forEach(follower -> follower.tick(status));
        sealingTicks += seal == null ? 0 : 1;
        if (majority(follower -> -follower.silentTicks(), 0) < -LONELY) {
            replica.resign();
        } else if (seal != null) {
            advance();
        } else if (committed >= log.holdersPosition() && committed > 0) {
            changeHolders();
        }
    }

    void close() {
        closed = true;
        unwatch.run();
        followers.values().forEach(Follower::close);
    }

    private long write(List<Peer> newHolders, LogEntry entry) {
        checkState(!closed, "The keeper has been replaced");
        log.write(Line.of(log.length() + 1, term, newHolders, entry));
        replicate.request();
        return log.length();
    }

    private void replicate() {
        if (!closed) {
            long length = log.length();
            log.whenSynced(() -> {
                synced = length;
                advance();
            });
            followers.values().forEach(Follower::send);
        }
    }

    private void advance() {
        if (closed) {
            return;
        }
        // Counting copies proves nothing of an earlier epoch's line: it is committed only with one of ours.
        long safe = majority(Follower::matched, synced);
        if (safe > committed && log.termAt(safe) == term) {
            committed = safe;
            announce.request();
        }
        if (seal != null && (sealingTicks >= SEALING || haveAll(seal.position()))) {
            store.seal(replica.id, seal, true);
        }
    }

    private boolean haveAll(long position) {
        return synced >= position && followers.values().stream().allMatch(follower -> follower.matched() >= position);
    }

    /** The greatest value that a majority of the holders reach. */
    private long majority(ToLongFunction<Follower> measure, long own) {
        long[] values = new long[log.holders().size()];
        for (int i = 0; i < values.length; i++) {
            Follower follower = followers.get(log.holders().get(i).id());
            values[i] = follower == null ? own : measure.applyAsLong(follower);
        }
        Arrays.sort(values);
        return values[(values.length - 1) / 2];
    }

    private void changeHolders() {
        Succession.Plan plan = succession.plan(log.holders(), followers, committed);
        if (!plan.holders().equals(log.holders())) {
            write(
                    plan.holders(),
                    new LogEntry.TaskUpdates(services.loop().wallMicros(), List.of(), List.of(), List.of()));
        }
        Set<Id> wanted = Stream.concat(plan.holders().stream(), plan.recruit().stream())
                .map(Peer::id)
                .collect(Collectors.toSet());
        for (Id gone :
                followers.keySet().stream().filter(id -> !wanted.contains(id)).toList()) {
            requireNonNull(followers.remove(gone)).close();
        }
        plan.recruit().ifPresent(this::follower);
    }

    private void follower(Peer peer) {
        if (!peer.id().equals(services.self().id())) {
            followers.computeIfAbsent(peer.id(), unused -> new Follower(services, replica, peer, this::advance));
        }
    }
}
