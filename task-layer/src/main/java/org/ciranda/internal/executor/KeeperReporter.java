package org.ciranda.internal.executor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.ExecutorMessages;
import org.ciranda.internal.protocol.ExecutorMessages.EndedAttempt;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseAck;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseRenewal;
import org.ciranda.internal.protocol.ExecutorMessages.ResultReport;
import org.ciranda.internal.protocol.ExecutorMessages.RunningAttempt;
import org.ciranda.internal.protocol.ExecutorMessages.SaveCheckpoint;
import org.ciranda.internal.protocol.ExecutorMessages.SpareCapacity;
import org.ciranda.internal.protocol.ExecutorMessages.StartRequest;
import org.ciranda.internal.protocol.ExecutorMessages.StoreAttachment;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.Limits;

/** All that a node says to one job's keeper. It keeps each result until the keeper confirms it. */
final class KeeperReporter {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Duration PIECE_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration BEFORE_ASKING_AGAIN = Duration.ofMillis(250);

    /** With this much unconfirmed, the node starts no more of the job: a slow reader slows the whole grid down. */
    private static final long UNCONFIRMED_BYTES = 4 << 20;

    /** How long to wait for a silent keeper. A durable job's may be replaced; either kind can start afresh later. */
    private static final Duration TRANSIENT_ORPHAN = Duration.ofSeconds(30);

    private static final Duration DURABLE_ORPHAN = Duration.ofMinutes(5);

    private final Messenger messenger;
    private final JobSpec job;
    private final JobExecutor executor;
    private final CoalescedTask send;
    private final ResettableTimer heartbeat;
    private final List<List<EndedAttempt>> sent = new ArrayList<>();
    private final List<EndedAttempt> refused = new ArrayList<>();
    private List<EndedAttempt> unsent = new ArrayList<>();
    private Peer keeper;
    private Duration interval = Duration.ofMillis(ExecutorMessages.MIN_HEARTBEAT_MILLIS);
    private SpareCapacity spareCapacity = SpareCapacity.UNKNOWN;
    private long bytes;
    private long sentBytes;
    private long heartbeats;
    private int silentHeartbeats;
    private boolean eligible;
    private boolean renewalDue;
    private boolean fullRenewalDue;
    private boolean closed;

    KeeperReporter(Messenger messenger, JobSpec job, JobExecutor executor, Peer keeper) {
        this.messenger = messenger;
        this.job = job;
        this.executor = executor;
        this.keeper = keeper;
        this.send = new CoalescedTask(messenger.loop(), this::send);
        this.heartbeat = new ResettableTimer(messenger.loop(), this::heartbeat);
        heartbeat.after(interval);
    }

    Peer keeper() {
        return keeper;
    }

    /** Microseconds on this node's clock. */
    long now() {
        return messenger.loop().nanos() / 1_000;
    }

    boolean isInTouch() {
        return silentHeartbeats <= 2;
    }

    /** Past its lease, what is queued here has been placed elsewhere. */
    boolean hasRoom() {
        return bytes < UNCONFIRMED_BYTES && silentHeartbeats < ExecutorMessages.HEARTBEATS_PER_LEASE;
    }

    boolean isEligible() {
        return eligible;
    }

    SpareCapacity spareCapacity() {
        return spareCapacity;
    }

    boolean isDrained() {
        return bytes == 0;
    }

    /** A keeper is in doubt about us. One that has taken over needs to hear everything. */
    void follow(Peer introduced, boolean newTerm) {
        if (!introduced.equals(keeper)) {
            sent.forEach(unsent::addAll);
            sent.clear();
            sentBytes = 0;
        }
        fullRenewalDue |= newTerm;
        keeper = introduced;
        silentHeartbeats = 0;
        renewSoon();
    }

    void add(AttemptId attemptId, AttemptResult attemptResult) {
        executor.ended(attemptId, attemptResult);
        unsent.add(new EndedAttempt(attemptId, attemptResult));
        bytes += attemptResult.weight();
        send.request();
    }

    void renewSoon() {
        renewalDue = true;
        send.request();
    }

    void askToStart(AttemptId attemptId, BooleanSupplier wanted, Consumer<Boolean> answered) {
        insist(new StartRequest(job.id(), attemptId), TIMEOUT, wanted, grant -> answered.accept(grant.granted()));
    }

    /** A checkpoint that cannot be stored is not worth holding the task up for: the next may be. */
    void save(AttemptId attemptId, Bytes state, Consumer<Boolean> stored) {
        messenger.ask(
                keeper,
                new SaveCheckpoint(job.id(), attemptId, state),
                TIMEOUT,
                done -> stored.accept(true),
                failure -> stored.accept(false));
    }

    /** Unlike a checkpoint, a piece must be stored: the result will name it. */
    void attach(AttemptId attemptId, AttachmentChunk chunk, BooleanSupplier wanted, LongConsumer stored) {
        insist(
                new StoreAttachment(job.id(), attemptId, chunk),
                PIECE_TIMEOUT,
                wanted,
                position -> stored.accept(position.value()));
    }

    void close() {
        closed = true;
        heartbeat.close();
    }

    /** Asks whoever is the keeper, again and again while the answer is wanted. */
    private <R extends Record> void insist(
            Request<R> request, Duration timeout, BooleanSupplier wanted, Consumer<R> answered) {
        if (wanted.getAsBoolean()) {
            messenger.ask(
                    keeper,
                    request,
                    timeout,
                    answer -> {
                        if (wanted.getAsBoolean()) {
                            answered.accept(answer);
                        }
                    },
                    failure -> messenger
                            .loop()
                            .schedule(BEFORE_ASKING_AGAIN, () -> insist(request, timeout, wanted, answered)));
        }
    }

    private void heartbeat() {
        heartbeat.after(interval);
        if (interval.multipliedBy(++silentHeartbeats).compareTo(job.durable() ? DURABLE_ORPHAN : TRANSIENT_ORPHAN) > 0
                && silentHeartbeats > ExecutorMessages.HEARTBEATS_PER_LEASE) {
            executor.close();
            return;
        }
        boolean full = ++heartbeats % ExecutorMessages.HEARTBEATS_PER_FULL_RENEWAL == 0;
        fullRenewalDue |= full;
        if (full || silentHeartbeats < ExecutorMessages.HEARTBEATS_PER_LEASE) {
            renewSoon();
        }
    }

    private void send() {
        if (closed) {
            return;
        }
        if (renewalDue) {
            renew();
        }
        List<EndedAttempt> results = unsent;
        unsent = new ArrayList<>();
        for (List<EndedAttempt> batch :
                Limits.batches(results, ended -> ended.result().weight())) {
            // Large results that end together go one by one: all at once they would overflow the link.
            if (sentBytes < UNCONFIRMED_BYTES) {
                report(batch);
            } else {
                unsent.addAll(batch);
            }
        }
    }

    private void renew() {
        List<AttemptId> held = List.of();
        if (fullRenewalDue) {
            Stream<EndedAttempt> results = Stream.concat(
                    sent.stream().flatMap(List::stream), Stream.concat(unsent.stream(), refused.stream()));
            held = Stream.concat(executor.claims(), results.map(EndedAttempt::attemptId))
                    .toList();
        }
        renewalDue = false;
        fullRenewalDue = false;
        List<RunningAttempt> running = executor.running().stream()
                .flatMap(runningBatch -> runningBatch.settled().stream())
                .toList();
        messenger.ask(
                keeper,
                new LeaseRenewal(
                        job.id(),
                        now(),
                        executor.isLeaving(),
                        executor.hasFreeSlot(),
                        executor.preemption().yielding(),
                        held,
                        running),
                TIMEOUT,
                this::received,
                failure -> {});
    }

    private void received(LeaseAck ack) {
        if (closed) {
            return;
        }
        silentHeartbeats = 0;
        eligible = ack.eligible();
        spareCapacity = ack.spareCapacity();
        interval = Duration.ofMillis(Math.max(ExecutorMessages.MIN_HEARTBEAT_MILLIS, ack.heartbeatMillis()));
        if (ack.over()) {
            executor.close();
            return;
        }
        if (!refused.isEmpty()) {
            unsent.addAll(refused);
            refused.clear();
            send.request();
        }
        executor.changed();
    }

    @SuppressWarnings("ReferenceEquality") // The same results may be sent twice, and each answer is for one sending.
    private void report(List<EndedAttempt> batch) {
        long weight = batch.stream().mapToLong(ended -> ended.result().weight()).sum();
        sent.add(batch);
        sentBytes += weight;
        messenger.ask(
                keeper,
                new ResultReport(job.id(), now(), batch),
                TIMEOUT,
                done -> {
                    if (sent.removeIf(each -> each == batch)) {
                        bytes -= weight;
                        sentBytes -= weight;
                        executor.changed();
                        if (!unsent.isEmpty()) {
                            send.request();
                        }
                    }
                },
                failure -> {
                    if (sent.removeIf(each -> each == batch)) {
                        sentBytes -= weight;
                        refused.addAll(batch);
                    }
                });
    }
}
