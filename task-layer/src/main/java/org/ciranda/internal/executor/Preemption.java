package org.ciranda.internal.executor;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Loop;
import org.ciranda.internal.host.CourtesyController;
import org.ciranda.internal.host.MemoryShortage;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.ExecutorMessages.SpareCapacity;
import org.ciranda.internal.protocol.ExecutorMessages.Yielding;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.YieldReason;

/**
 * Decides what happens to one job's attempts while their node yields to its owner. Queued attempts go back to the
 * keeper only once another node has room or the yield has lasted, since returning a long queue at every burst would
 * swell the log. For a running attempt, the first line that matches applies:
 *
 * <pre>
 * memory has run out, or it has been paused too long   is given up: moved if it can be, and otherwise lost
 * the policy says that moving pays                     is moved, if it can be
 * the owner ordered the yield, and moving costs less
 *   than the pause has cost so far                     is moved, if it can be and a slot is free
 * otherwise                                            is paused
 * </pre>
 *
 * An attempt can be moved if it is repeatable or has a checkpoint, and may be started again.
 */
final class Preemption {
    private static final Duration KEEP_QUEUE_TIMEOUT = Duration.ofMinutes(2);

    /**
     * A batch that has not reached its task by then is loading something slow. It cannot be paused, so it is returned.
     */
    private static final Duration STARTUP_TIMEOUT = Duration.ofSeconds(5);

    /** After an attempt is moved to a free slot, the keeper still reports that slot as free for about this long. */
    private static final Duration SPARE_CAPACITY_LAG = Duration.ofMillis(500);

    private final Loop loop;
    private final CourtesyController courtesy;
    private final JobExecutor executor;
    private final KeeperReporter reporter;
    private final CodeFetch codeFetch;
    private final boolean submittedHere;
    private Optional<YieldReason> announced = Optional.empty();
    private long yieldingSince;
    private long lastMovedAt;
    private boolean restricted;

    Preemption(
            SlotScheduler.Services services,
            JobSpec job,
            JobExecutor executor,
            KeeperReporter reporter,
            CodeFetch codeFetch) {
        this.loop = services.messenger().loop();
        this.courtesy = services.courtesy();
        this.executor = executor;
        this.reporter = reporter;
        this.codeFetch = codeFetch;
        this.lastMovedAt = loop.nanos() - SPARE_CAPACITY_LAG.toNanos();
        this.submittedHere = job.machine().equals(courtesy.hostConfig().name())
                && job.site().equals(services.messenger().self().site());
    }

    /** What the keeper is told. */
    Optional<Yielding> yielding() {
        return courtesy.yieldReason().map(why -> new Yielding(why, submittedHere && !why.isOrdered()));
    }

    boolean allowsStart() {
        boolean available = courtesy.yieldReason().isEmpty()
                || (yieldReason().isEmpty() && reporter.spareCapacity() == SpareCapacity.NOWHERE);
        return available && !courtesy.isOverCpuLimit() && !courtesy.isOverMemoryLimit();
    }

    void review() {
        if (!announced.equals(courtesy.yieldReason())) {
            yieldingSince = announced.isEmpty() ? loop.nanos() : yieldingSince;
            announced = courtesy.yieldReason();
            reporter.renewSoon();
        }
        if (!restricted && allowsStart()) {
            return;
        }
        restricted = !allowsStart();
        Optional<YieldReason> yieldReason = yieldReason();
        for (RunningBatch runningBatch : List.copyOf(executor.running())) {
            yieldReason.ifPresentOrElse(
                    why -> pauseOrMove(runningBatch, why), () -> runningBatch.resume(courtesy.isOverCpuLimit()));
        }
        if (yieldReason.isPresent()
                && executor.hasQueued()
                && (yieldReason.get().isOrdered() || hasFreeSlotElsewhere() || hasYieldedFor(KEEP_QUEUE_TIMEOUT))) {
            lastMovedAt = loop.nanos();
            executor.giveBack("its node stood back, since " + yieldReason.get().reason());
        }
    }

    boolean mustFreeMemory(MemoryShortage shortage) {
        return shortage == MemoryShortage.LIMIT || yieldReason().isPresent();
    }

    /**
     * @param atFault if true, the attempt counts as a try; otherwise a task that fits nowhere would be moved for ever
     */
    void freeMemory(RunningBatch runningBatch, boolean atFault) {
        if (atFault) {
            runningBatch.abort(EndReason.EVICTED, "it took more memory than its node may give");
        } else {
            moveOrEvict(runningBatch, "its node ran out of memory");
        }
    }

    /**
     * A job that was submitted on this machine is the owner's own, so it yields only on an order or if it has other
     * nodes.
     */
    private Optional<YieldReason> yieldReason() {
        return courtesy.yieldReason().filter(why -> why.isOrdered() || !submittedHere || hasOtherNodes());
    }

    private void pauseOrMove(RunningBatch runningBatch, YieldReason why) {
        if (!runningBatch.isLongRunning()) {
            if (hasYieldedFor(STARTUP_TIMEOUT) && !executor.settings().atMostOnce()) {
                runningBatch.abort(EndReason.RETURNED, "its node stood back, since " + why.reason());
            }
        } else if (hasOtherNodes()
                && runningBatch
                                .pausedFor()
                                .compareTo(courtesy.hostConfig().limits().longestPause())
                        > 0) {
            moveOrEvict(runningBatch, "it was paused for longer than its node allows: " + why.reason());
        } else if (runningBatch.canMove() && movePays(runningBatch, why)) {
            move(runningBatch, why);
        } else if (!runningBatch.pause() && runningBatch.canMove() && hasOtherNodes()) {
            move(runningBatch, why);
        }
    }

    private boolean movePays(RunningBatch runningBatch, YieldReason why) {
        Duration cost = runningBatch.moveCost().plus(codeFetch.fetchTime());
        return why.isOrdered()
                ? hasFreeSlotElsewhere() && runningBatch.pausedFor().compareTo(cost) >= 0
                : courtesy.shouldMove(cost, hasFreeSlotElsewhere());
    }

    private void move(RunningBatch runningBatch, YieldReason why) {
        lastMovedAt = loop.nanos();
        runningBatch.abort(EndReason.MOVED, why.reason());
    }

    private boolean hasOtherNodes() {
        return reporter.spareCapacity() == SpareCapacity.BUSY || reporter.spareCapacity() == SpareCapacity.ROOM;
    }

    private boolean hasFreeSlotElsewhere() {
        return reporter.spareCapacity() == SpareCapacity.ROOM
                && loop.nanos() - lastMovedAt >= SPARE_CAPACITY_LAG.toNanos();
    }

    private boolean hasYieldedFor(Duration time) {
        return loop.nanos() - yieldingSince > time.toNanos();
    }

    private static void moveOrEvict(RunningBatch runningBatch, String reason) {
        runningBatch.abort(runningBatch.canMove() ? EndReason.MOVED : EndReason.EVICTED, reason);
    }
}
