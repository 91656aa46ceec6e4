package org.ciranda.task.queue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Pass;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.task.Claim;
import org.ciranda.task.Finish;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Limits;
import org.ciranda.task.Piece;
import org.ciranda.task.TaskMessages;
import org.ciranda.task.TaskMessages.AskToStart;
import org.ciranda.task.TaskMessages.Attach;
import org.ciranda.task.TaskMessages.Outlook;
import org.ciranda.task.TaskMessages.Receipt;
import org.ciranda.task.TaskMessages.Report;
import org.ciranda.task.TaskMessages.Result;
import org.ciranda.task.TaskMessages.Save;
import org.ciranda.task.TaskMessages.Start;
import org.ciranda.task.TaskMessages.Vouch;

/** All that a node says to one job's keeper. It keeps each result until the keeper confirms it. */
final class Reporter {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration PIECE_PATIENCE = Duration.ofSeconds(20);
    private static final Duration BEFORE_ASKING_AGAIN = Duration.ofMillis(250);

    /** With this much unconfirmed, the node starts no more of the job: a slow reader slows the whole grid down. */
    private static final long UNCONFIRMED_BYTES = 4 << 20;

    /** How long to wait for a silent keeper. A durable job's may be replaced; either kind can start afresh later. */
    private static final Duration TRANSIENT_ORPHAN = Duration.ofSeconds(30);

    private static final Duration DURABLE_ORPHAN = Duration.ofMinutes(5);

    private final Messenger messenger;
    private final JobSpec job;
    private final JobQueue queue;
    private final Pass send;
    private final Alarm beat;
    private final List<List<Result>> sent = new ArrayList<>();
    private final List<Result> refused = new ArrayList<>();
    private List<Result> unsent = new ArrayList<>();
    private Peer keeper;
    private Duration interval = Duration.ofMillis(TaskMessages.QUICKEST_BEAT_MILLIS);
    private Outlook outlook = Outlook.UNKNOWN;
    private long bytes;
    private long sentBytes;
    private long beats;
    private int silentBeats;
    private boolean eligible;
    private boolean vouchDue;
    private boolean fullVouchDue;
    private boolean closed;

    Reporter(Messenger messenger, JobSpec job, JobQueue queue, Peer keeper) {
        this.messenger = messenger;
        this.job = job;
        this.queue = queue;
        this.keeper = keeper;
        this.send = new Pass(messenger.loop(), this::send);
        this.beat = new Alarm(messenger.loop(), this::beat);
        beat.after(interval);
    }

    Peer keeper() {
        return keeper;
    }

    /** Microseconds on this node's clock. */
    long now() {
        return messenger.loop().nanos() / 1_000;
    }

    boolean isInTouch() {
        return silentBeats <= 2;
    }

    /** Past its lease, what is queued here has been placed elsewhere. */
    boolean hasRoom() {
        return bytes < UNCONFIRMED_BYTES && silentBeats < TaskMessages.BEATS_PER_LEASE;
    }

    boolean isEligible() {
        return eligible;
    }

    Outlook outlook() {
        return outlook;
    }

    boolean isDrained() {
        return bytes == 0;
    }

    /** A keeper is in doubt about us. One that has taken over needs to hear everything. */
    void follow(Peer introduced, boolean newEpoch) {
        if (!introduced.equals(keeper)) {
            sent.forEach(unsent::addAll);
            sent.clear();
            sentBytes = 0;
        }
        fullVouchDue |= newEpoch;
        keeper = introduced;
        silentBeats = 0;
        vouchSoon();
    }

    void add(Claim claim, Finish finish) {
        queue.ended(claim, finish);
        unsent.add(new Result(claim, finish));
        bytes += finish.weight();
        send.request();
    }

    void vouchSoon() {
        vouchDue = true;
        send.request();
    }

    void askToStart(Claim claim, BooleanSupplier wanted, Consumer<Boolean> answered) {
        insist(new AskToStart(job.id(), claim), PATIENCE, wanted, grant -> answered.accept(grant.granted()));
    }

    /** A checkpoint that cannot be stored is not worth holding the task up for: the next may be. */
    void save(Claim claim, Bytes state, Consumer<Boolean> stored) {
        messenger.ask(
                keeper,
                new Save(job.id(), claim, state),
                PATIENCE,
                done -> stored.accept(true),
                failure -> stored.accept(false));
    }

    /** Unlike a checkpoint, a piece must be stored: the result will name it. */
    void attach(Claim claim, Piece piece, BooleanSupplier wanted, LongConsumer stored) {
        insist(new Attach(job.id(), claim, piece), PIECE_PATIENCE, wanted, position -> stored.accept(position.value()));
    }

    void close() {
        closed = true;
        beat.close();
    }

    /** Asks whoever is the keeper, again and again while the answer is wanted. */
    private <R extends Record> void insist(
            Request<R> request, Duration patience, BooleanSupplier wanted, Consumer<R> answered) {
        if (wanted.getAsBoolean()) {
            messenger.ask(
                    keeper,
                    request,
                    patience,
                    answer -> {
                        if (wanted.getAsBoolean()) {
                            answered.accept(answer);
                        }
                    },
                    failure -> messenger
                            .loop()
                            .schedule(BEFORE_ASKING_AGAIN, () -> insist(request, patience, wanted, answered)));
        }
    }

    private void beat() {
        beat.after(interval);
        if (interval.multipliedBy(++silentBeats).compareTo(job.durable() ? DURABLE_ORPHAN : TRANSIENT_ORPHAN) > 0
                && silentBeats > TaskMessages.BEATS_PER_LEASE) {
            queue.close();
            return;
        }
        boolean full = ++beats % TaskMessages.BEATS_PER_VOUCH == 0;
        fullVouchDue |= full;
        if (full || silentBeats < TaskMessages.BEATS_PER_LEASE) {
            vouchSoon();
        }
    }

    private void send() {
        if (closed) {
            return;
        }
        if (vouchDue) {
            vouch();
        }
        List<Result> results = unsent;
        unsent = new ArrayList<>();
        for (List<Result> batch :
                Limits.batches(results, result -> result.finish().weight())) {
            // Large results that end together go one by one: all at once they would overflow the link.
            if (sentBytes < UNCONFIRMED_BYTES) {
                report(batch);
            } else {
                unsent.addAll(batch);
            }
        }
    }

    private void vouch() {
        List<Claim> held = List.of();
        if (fullVouchDue) {
            Stream<Result> results = Stream.concat(
                    sent.stream().flatMap(List::stream), Stream.concat(unsent.stream(), refused.stream()));
            held = Stream.concat(queue.claims(), results.map(Result::claim)).toList();
        }
        vouchDue = false;
        fullVouchDue = false;
        List<Start> running = queue.running().stream()
                .flatMap(slot -> slot.settled().stream())
                .toList();
        messenger.ask(
                keeper,
                new Vouch(
                        job.id(),
                        now(),
                        queue.isLeaving(),
                        queue.hasFreeSlot(),
                        queue.manners().away(),
                        held,
                        running),
                PATIENCE,
                this::received,
                failure -> {});
    }

    private void received(Receipt receipt) {
        if (closed) {
            return;
        }
        silentBeats = 0;
        eligible = receipt.eligible();
        outlook = receipt.outlook();
        interval = Duration.ofMillis(Math.max(TaskMessages.QUICKEST_BEAT_MILLIS, receipt.beatMillis()));
        if (receipt.over()) {
            queue.close();
            return;
        }
        if (!refused.isEmpty()) {
            unsent.addAll(refused);
            refused.clear();
            send.request();
        }
        queue.changed();
    }

    @SuppressWarnings("ReferenceEquality") // The same results may be sent twice, and each answer is for one sending.
    private void report(List<Result> batch) {
        long weight =
                batch.stream().mapToLong(result -> result.finish().weight()).sum();
        sent.add(batch);
        sentBytes += weight;
        messenger.ask(
                keeper,
                new Report(job.id(), now(), batch),
                PATIENCE,
                done -> {
                    if (sent.removeIf(each -> each == batch)) {
                        bytes -= weight;
                        sentBytes -= weight;
                        queue.changed();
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
