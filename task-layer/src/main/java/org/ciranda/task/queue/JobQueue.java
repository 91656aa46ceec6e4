package org.ciranda.task.queue;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.JobSpec;
import org.ciranda.task.TaskMessages.Handover;
import org.ciranda.task.TaskMessages.Place;
import org.ciranda.task.TaskMessages.Stolen;
import org.ciranda.task.Terms;

/** One job's part of this node: the attempts that wait, and those that have slots. */
final class JobQueue {
    /** A batch is meant to take this long, which makes the hand-over to its thread a small part of it. */
    private static final long BATCH_MICROS = 2_000;

    private static final int LARGEST_BATCH = 1024;

    private static final String LEFT = "its node left the grid";

    private final Slots.Host host;
    private final Slots slots;
    private final JobSpec job;
    private final Reporter reporter;
    private final Thief thief;
    private final Supply supply;
    private final Manners manners;
    private final Backlog backlog = new Backlog();
    private final List<Slot> running = new ArrayList<>();

    private List<Id> trusted = List.of();
    private long epoch = -1;
    private int batchSize = 1;
    private long lastServed;
    private boolean leaving;

    JobQueue(Slots.Host host, Slots slots, JobSpec job, Peer keeper) {
        this.host = host;
        this.slots = slots;
        this.job = job;
        this.reporter = new Reporter(host.messenger(), job, this, keeper);
        this.thief = new Thief(host, job, reporter, slots::changed);
        this.supply = new Supply(host, job, reporter, slots::changed, this::unfit);
        this.manners = new Manners(host, job, this, reporter, supply);
    }

    Terms terms() {
        return job.terms();
    }

    Id site() {
        return job.site();
    }

    boolean trusts(Id site) {
        return trusted.contains(site);
    }

    boolean hasFreeSlot() {
        return slots.hasFree();
    }

    Manners manners() {
        return manners;
    }

    Peer keeper() {
        return reporter.keeper();
    }

    List<Slot> running() {
        return running;
    }

    long lastServed() {
        return lastServed;
    }

    boolean hasQueued() {
        return backlog.size() > 0;
    }

    int queued() {
        return backlog.size();
    }

    void ended(Claim claim, Finish finish) {
        slots.endings().add(job.id(), claim, finish);
    }

    boolean isLeaving() {
        return leaving;
    }

    boolean isDrained() {
        return running.isEmpty() && reporter.isDrained();
    }

    int busySlots() {
        int busy = 0;
        for (Slot slot : running) {
            busy += slot.isWaiting() ? 0 : 1;
        }
        return busy;
    }

    Stream<Claim> claims() {
        return Stream.concat(backlog.attempts(), running.stream().flatMap(Slot::attempts))
                .map(Attempt::claim);
    }

    void placed(Peer from, Place place) {
        if (place.epoch() < epoch || !from.site().equals(job.site())) {
            return;
        }
        boolean takenOver = epoch >= 0 && place.epoch() > epoch;
        epoch = place.epoch();
        add(place.attempts());
        if (place.introduction().isPresent()) {
            trusted = place.introduction().get().trusted();
            reporter.follow(from, takenOver);
        }
    }

    void add(List<Attempt> attempts) {
        attempts.forEach(backlog::add);
        thief.fed();
        supply.fetch();
        if (leaving) {
            giveBack(LEFT);
        }
        slots.changed();
    }

    void drop(List<Long> keys) {
        Set<Long> unwanted = new HashSet<>(keys);
        List.copyOf(running).forEach(slot -> slot.drop(unwanted));
        backlog.drop(unwanted);
    }

    boolean canStart() {
        return hasQueued() && couldStart();
    }

    void startNext(long turn) {
        lastServed = turn;
        List<Attempt> batch = backlog.take(Math.min(batchSize, (backlog.size() + slots.count() - 1) / slots.count()));
        Slot slot = new Slot(host.messenger().loop(), job.terms(), this, reporter, batch);
        running.add(slot);
        slot.start(supply.session());
    }

    /** The node has a free slot, and nothing that it can start. */
    void idle() {
        if (!hasQueued() && !leaving && reporter.isEligible() && couldStart()) {
            thief.prowl();
        }
    }

    void yieldTo(Peer taker, boolean wantsCopies, int count) {
        boolean copy = wantsCopies && job.terms().allowsCopies();
        Id self = host.messenger().self().id();
        List<Attempt> loot = backlog.loot(
                taker.id(),
                copy,
                count,
                claim -> copy ? claim.copiedFrom(self, host.random().nextInt()) : claim.movedFrom(self));
        if (!loot.isEmpty()) {
            host.messenger().tell(taker, new Handover(job.id(), loot));
        }
        host.messenger()
                .tell(
                        keeper(),
                        new Stolen(
                                job.id(),
                                taker,
                                loot.stream().map(Attempt::claim).toList()));
    }

    /** A slot has finished some attempts, which says how many to give the next one. */
    void measured(int attempts, long micros) {
        spent(micros);
        long fitting = attempts * BATCH_MICROS / Math.max(1, micros);
        batchSize = job.terms().atMostOnce()
                ? 1
                : (int) Math.max(1, Math.min(fitting, Math.min(LARGEST_BATCH, 4L * batchSize)));
    }

    /** A slot has given up attempts that it had not started. The next ones run singly, in case one was to blame. */
    void requeue(Attempt attempt) {
        batchSize = 1;
        backlog.putBack(attempt);
        if (leaving) {
            giveBack(LEFT);
        }
    }

    void spent(long micros) {
        slots.gave(job.site(), micros);
    }

    void freed(Slot slot) {
        running.remove(slot);
        changed();
    }

    void changed() {
        slots.changed();
    }

    void leave() {
        leaving = true;
        reporter.vouchSoon();
        giveBack(LEFT);
    }

    /** Gives up the attempt that started last, and so has least to lose. */
    void preempt() {
        Lists.reverse(running).stream()
                .filter(slot -> !slot.isWaiting())
                .findFirst()
                .ifPresent(slot -> slot.abort(Ending.RETURNED, "its node's own site needed the slot"));
    }

    void giveBack(String reason) {
        finishQueued(Ending.RETURNED, reason);
    }

    void evict() {
        List.copyOf(running).forEach(slot -> slot.abort(Ending.RETURNED, LEFT));
    }

    void close() {
        backlog.clear();
        running.forEach(Slot::kill);
        running.clear();
        reporter.close();
        thief.close();
        supply.close();
        slots.closed(job.id());
    }

    /** A slot that a waiting task spares is for the tasks that it waits for, never for more of its own job. */
    private boolean couldStart() {
        return running.size() < slots.count() && supply.isReady() && reporter.hasRoom() && manners.allowsStart();
    }

    private void unfit(String reason) {
        finishQueued(
                Ending.UNFIT,
                "node " + host.messenger().self().id().brief() + " could not get the job's code: " + reason);
    }

    private void finishQueued(Ending ending, String error) {
        backlog.attempts()
                .forEach(attempt -> reporter.add(attempt.claim(), Finish.without(ending, reporter.now(), 0, error)));
        backlog.clear();
    }
}
