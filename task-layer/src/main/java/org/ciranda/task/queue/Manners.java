package org.ciranda.task.queue;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.ciranda.task.Absence;
import org.ciranda.task.Ending;
import org.ciranda.task.JobSpec;
import org.ciranda.task.TaskMessages.Away;
import org.ciranda.task.TaskMessages.Outlook;
import org.ciranda.task.courtesy.Courtesy;

/**
 * What one job's attempts do while their node stands back. The queued ones go back to the keeper, and one that runs:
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
    private final Courtesy courtesy;
    private final JobQueue queue;
    private final Reporter reporter;
    private final Supply supply;
    private final boolean startedHere;
    private Optional<Absence> announced = Optional.empty();
    private boolean holding;

    Manners(Slots.Host host, JobSpec job, JobQueue queue, Reporter reporter, Supply supply) {
        this.courtesy = host.courtesy();
        this.queue = queue;
        this.reporter = reporter;
        this.supply = supply;
        this.startedHere = job.machine().equals(courtesy.desk().name())
                && job.site().equals(host.messenger().self().site());
    }

    /** What the keeper is told. */
    Optional<Away> away() {
        return courtesy.absence().map(why -> new Away(why, startedHere && !why.isOrdered()));
    }

    boolean allowsStart() {
        return absence().isEmpty() && !courtesy.isOverdrawn();
    }

    /** Its owner would not thank the node for stalling their own job. */
    private Optional<Absence> absence() {
        return courtesy.absence()
                .filter(why -> why.isOrdered() || !startedHere || reporter.outlook() != Outlook.NOWHERE);
    }

    void review() {
        if (!announced.equals(courtesy.absence())) {
            announced = courtesy.absence();
            reporter.vouchSoon();
        }
        if (!holding && allowsStart()) {
            return;
        }
        holding = !allowsStart();
        Optional<Absence> absence = absence();
        if (absence.isPresent() && queue.hasQueued()) {
            reporter.vouchSoon();
            queue.giveBack("its node stood back, since " + absence.get().reason());
        }
        for (Slot slot : List.copyOf(queue.running())) {
            absence.ifPresentOrElse(why -> standBack(slot, why), () -> slot.goOn(courtesy.isOverdrawn()));
        }
    }

    boolean mustFree(Courtesy.Shortage shortage) {
        return shortage == Courtesy.Shortage.TASKS || absence().isPresent();
    }

    /** Tasks that took too much pay for it with a try, or one that fits nowhere would go round for ever. */
    void freeMemory(Slot slot, Courtesy.Shortage shortage) {
        if (shortage == Courtesy.Shortage.TASKS) {
            slot.abort(Ending.EVICTED, "the tasks took more memory than their node may give");
        } else {
            giveUp(slot, "its node ran out of memory");
        }
    }

    private void standBack(Slot slot, Absence why) {
        if (!slot.isSettled()) {
            // It is about to end, or to settle.
            return;
        }
        boolean elsewhere = reporter.outlook() == Outlook.BUSY || reporter.outlook() == Outlook.ROOM;
        boolean room = reporter.outlook() == Outlook.ROOM;
        Duration cost = slot.moveCost().plus(supply.fetchTime());
        Duration longest = courtesy.desk().loan().longestPause();
        if (elsewhere && slot.pausedFor().compareTo(longest) > 0) {
            giveUp(slot, "it was paused for longer than its node allows: " + why.reason());
        } else if (slot.canMove()
                && (why.isOrdered() ? room && slot.pausedFor().compareTo(cost) >= 0 : courtesy.moves(cost, room))) {
            slot.abort(Ending.MOVED, why.reason());
        } else if (!slot.pause() && slot.canMove() && elsewhere) {
            slot.abort(Ending.MOVED, why.reason());
        }
    }

    private static void giveUp(Slot slot, String reason) {
        slot.abort(slot.canMove() ? Ending.MOVED : Ending.EVICTED, reason);
    }
}
