package org.ciranda.task.queue;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Loop;
import org.ciranda.task.Absence;
import org.ciranda.task.Ending;
import org.ciranda.task.JobSpec;
import org.ciranda.task.TaskMessages.Away;
import org.ciranda.task.TaskMessages.Outlook;
import org.ciranda.task.courtesy.Courtesy;
import org.ciranda.task.courtesy.Shortage;

/**
 * What one job's attempts do while their node stands back. The queued ones go back to the keeper once another node has
 * room, or the absence has lasted; to give a long queue away at every burst would only swell the log. One that runs:
 *
 * <pre>
 * memory has run out, or it has been paused too long   is given up: moved if it can be, and otherwise lost
 * the policy says that moving pays                     is moved, if it can be
 * the owner ordered it, and moving costs less than
 *   the pause has already                              is moved, if it can be and a slot is free
 * otherwise                                            is paused
 * </pre>
 *
 * An attempt can be moved if it is repeatable or has a checkpoint, and may be started again.
 */
final class Manners {
    private static final Duration KEEPING_THE_QUEUE = Duration.ofMinutes(2);

    /** A worker that has not reached its task by then is loading something slow, and cannot be paused. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** A free slot that has been sent something still shows as free for about this long. */
    private static final Duration ARRIVING = Duration.ofMillis(500);

    private final Loop loop;
    private final Courtesy courtesy;
    private final JobQueue queue;
    private final Reporter reporter;
    private final Supply supply;
    private final boolean startedHere;
    private Optional<Absence> announced = Optional.empty();
    private long absentSince;
    private long sentAway;
    private boolean holding;

    Manners(Slots.Host host, JobSpec job, JobQueue queue, Reporter reporter, Supply supply) {
        this.loop = host.messenger().loop();
        this.courtesy = host.courtesy();
        this.queue = queue;
        this.reporter = reporter;
        this.supply = supply;
        this.sentAway = loop.nanos() - ARRIVING.toNanos();
        this.startedHere = job.machine().equals(courtesy.desk().name())
                && job.site().equals(host.messenger().self().site());
    }

    /** What the keeper is told. */
    Optional<Away> away() {
        return courtesy.absence().map(why -> new Away(why, startedHere && !why.isOrdered()));
    }

    boolean allowsStart() {
        boolean welcome =
                courtesy.absence().isEmpty() || (absence().isEmpty() && reporter.outlook() == Outlook.NOWHERE);
        return welcome && !courtesy.isOverdrawn() && !courtesy.isOverMemoryLimit();
    }

    void review() {
        if (!announced.equals(courtesy.absence())) {
            absentSince = announced.isEmpty() ? loop.nanos() : absentSince;
            announced = courtesy.absence();
            reporter.vouchSoon();
        }
        if (!holding && allowsStart()) {
            return;
        }
        holding = !allowsStart();
        Optional<Absence> absence = absence();
        for (Slot slot : List.copyOf(queue.running())) {
            absence.ifPresentOrElse(why -> standBack(slot, why), () -> slot.goOn(courtesy.isOverdrawn()));
        }
        if (absence.isPresent()
                && queue.hasQueued()
                && (absence.get().isOrdered() || hasRoom() || hasLasted(KEEPING_THE_QUEUE))) {
            sentAway = loop.nanos();
            queue.giveBack("its node stood back, since " + absence.get().reason());
        }
    }

    boolean mustFree(Shortage shortage) {
        return shortage == Shortage.LIMIT || absence().isPresent();
    }

    /** @param toBlame then it pays with a try, or a task that fits nowhere would go round for ever */
    void freeMemory(Slot slot, boolean toBlame) {
        if (toBlame) {
            slot.abort(Ending.EVICTED, "it took more memory than its node may give");
        } else {
            giveUp(slot, "its node ran out of memory");
        }
    }

    /** Its owner would not thank the node for stalling their own job, so that goes on unless it has somewhere to go. */
    private Optional<Absence> absence() {
        return courtesy.absence().filter(why -> why.isOrdered() || !startedHere || hasElsewhere());
    }

    private void standBack(Slot slot, Absence why) {
        if (!slot.isSettled()) {
            if (hasLasted(SETTLING) && !queue.terms().atMostOnce()) {
                slot.abort(Ending.RETURNED, "its node stood back, since " + why.reason());
            }
        } else if (hasElsewhere()
                && slot.pausedFor().compareTo(courtesy.desk().loan().longestPause()) > 0) {
            giveUp(slot, "it was paused for longer than its node allows: " + why.reason());
        } else if (slot.canMove() && movePays(slot, why)) {
            move(slot, why);
        } else if (!slot.pause() && slot.canMove() && hasElsewhere()) {
            move(slot, why);
        }
    }

    private boolean movePays(Slot slot, Absence why) {
        Duration cost = slot.moveCost().plus(supply.fetchTime());
        return why.isOrdered() ? hasRoom() && slot.pausedFor().compareTo(cost) >= 0 : courtesy.moves(cost, hasRoom());
    }

    private void move(Slot slot, Absence why) {
        sentAway = loop.nanos();
        slot.abort(Ending.MOVED, why.reason());
    }

    private boolean hasElsewhere() {
        return reporter.outlook() == Outlook.BUSY || reporter.outlook() == Outlook.ROOM;
    }

    private boolean hasRoom() {
        return reporter.outlook() == Outlook.ROOM && loop.nanos() - sentAway >= ARRIVING.toNanos();
    }

    private boolean hasLasted(Duration time) {
        return loop.nanos() - absentSince > time.toNanos();
    }

    private static void giveUp(Slot slot, String reason) {
        slot.abort(slot.canMove() ? Ending.MOVED : Ending.EVICTED, reason);
    }
}
