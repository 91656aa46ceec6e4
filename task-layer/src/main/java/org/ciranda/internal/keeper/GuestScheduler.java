package org.ciranda.internal.keeper;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.event.AttemptState;
import org.ciranda.internal.keeper.verify.Verification;

/**
 * Gives tasks to the nodes that the job does not trust. They take no part in hashing or stealing: each gets a few
 * attempts from the keeper, and more as it delivers. What one sits on is taken back, or copied, so none can stall the job.
 */
final class GuestScheduler {
    /** A node is kept supplied with about this many microseconds of short tasks, to hide the round trip. */
    private static final double PREFETCH_MICROS = 20_000;

    private static final int MAX_DEPTH = 1024;

    /** Microseconds that an attempt may run before it is copied, on top of a few times the mean; and with no mean yet. */
    private static final long GRACE = 2_000_000;

    private static final long FIRST_GRACE = 10_000_000;
    private static final int TIMES_THE_MEAN = 4;
    private static final long UNSTARTED_MICROS = 500_000;

    private final JobNodes nodes;
    private final KeeperClock clock;
    private final RandomGenerator random;
    private final LeaseProtocol leases;
    private final PendingTasks pending;
    private final TaskLifecycle lifecycle;
    private final Verification verification;
    private final ToDoubleFunction<JobNode> rank;

    /** The guests that may have room. */
    private final Set<JobNode> open = new LinkedHashSet<>();

    private double meanMicros;
    private long results;
    private boolean trustedFreed;

    GuestScheduler(
            JobContext context,
            LeaseProtocol leases,
            PendingTasks pending,
            TaskLifecycle lifecycle,
            Verification verification,
            ToDoubleFunction<JobNode> rank) {
        this.nodes = context.nodes();
        this.clock = context.clock();
        this.random = context.random();
        this.leases = leases;
        this.pending = pending;
        this.lifecycle = lifecycle;
        this.verification = verification;
        this.rank = rank;
    }

    void ended(Lease lease) {
        trustedFreed |= !lease.wasPlacedOnGuest();
        if (lease.state() == AttemptState.DONE) {
            lease.node().countDelivery();
            meanMicros +=
                    ((double) (lease.ended() - lease.started()) - meanMicros) / (double) Math.min(++results, MAX_DEPTH);
        }
    }

    /** How many waiting tasks the trusted nodes may have now: all if they are alone, and otherwise enough to keep busy. */
    int trustedShare() {
        if (nodes.eligible().guests().isEmpty()) {
            return Integer.MAX_VALUE;
        }
        boolean plenty = pending.unrestrictedCount() > nodes.eligible().slots();
        return (int) Math.max(0, nodes.eligible().trustedSlots() * (plenty ? 1 + depth() : 1) - leases.onTrusted());
    }

    /**
     * Takes back work for a trusted slot as soon as it falls idle. Left until the next beat, the slot would start another
     * site's task, only to pre-empt it.
     */
    void reclaim() {
        long idle = nodes.eligible().trustedSlots() - leases.onTrusted() - pending.unrestrictedCount();
        if (trustedFreed && idle > 0) {
            List<Lease> onIdleNodes = new ArrayList<>();
            List<Lease> onBusyNodes = new ArrayList<>();
            // Short tasks are never seen running, so only their age tells that they wait.
            long age = depth() > 1 ? UNSTARTED_MICROS : 0;
            nodes.eligible().guests().forEach(node -> classify(node, age, onIdleNodes, onBusyNodes, new ArrayList<>()));
            takeBack(onBusyNodes, idle - takeBack(onIdleNodes, idle));
        }
        trustedFreed = false;
    }

    /** Fills idle slots first, then the queues of those that are working for us, then leaves one task with each that is busy. */
    void assign() {
        nodes.introduceGuests(pending.unrestrictedCount(), this::isEmployed);
        open.addAll(nodes.takeChangedGuests());
        if (open.isEmpty() || pending.unrestrictedCount() == 0) {
            return;
        }
        Iterator<TaskRecord> waiting = pending.unrestricted().iterator();
        List<JobNode> best = open.stream()
                .sorted(Comparator.comparingDouble(rank).reversed())
                .toList();
        assign(waiting, best, node -> node.hasFreeSlot() ? slots(node) : 0);
        assign(
                waiting,
                best,
                node -> isServing(node) ? (long) slots(node) * (1 + Math.min(depth(), node.delivered() + 1)) : 0);
        assign(waiting, best, node -> 1);
        if (waiting.hasNext()) {
            open.clear();
        }
    }

    /** With nothing waiting, finds work for the nodes that are ready for it. */
    void heartbeat() {
        if (nodes.eligible().guests().isEmpty()) {
            return;
        }
        open.addAll(nodes.eligible().guests());
        if (pending.unrestrictedCount() > 0) {
            return;
        }
        List<JobNode> employed =
                nodes.eligible().guests().stream().filter(this::isEmployed).toList();
        long idleTrusted = nodes.eligible().trusted().stream()
                .mapToLong(node -> Math.max(0, node.slots() - node.attempts().size()))
                .sum();
        long idle = idleTrusted
                + employed.stream()
                        .filter(node -> node.hasFreeSlot())
                        .mapToLong(node ->
                                Math.max(0, slots(node) - node.attempts().size()))
                        .sum();
        long draining = employed.stream()
                .filter(node ->
                        !node.attempts().isEmpty() && node.attempts().stream().allMatch(Lease::isRunning))
                .count();

        List<Lease> onIdleNodes = new ArrayList<>();
        List<Lease> onBusyNodes = new ArrayList<>();
        List<Lease> overdue = new ArrayList<>();
        nodes.all().stream()
                .filter(node -> node.isGuest())
                .forEach(node -> classify(node, UNSTARTED_MICROS, onIdleNodes, onBusyNodes, overdue));
        idle -= takeBack(onIdleNodes, idle + draining);
        idle -= takeBack(onBusyNodes, idle);
        overdue.stream()
                .limit(Math.max(0, nodes.eligible().trusted().isEmpty() ? idle : idleTrusted))
                .forEach(leases::stopWaitingFor);
    }

    /** Draws a node for a further vote, or for a task that no trusted node is there to take: the less busy of two. */
    Optional<JobNode> draw(TaskRecord task) {
        List<JobNode> trusted = nodes.eligible().trusted();
        List<JobNode> guests = nodes.eligible().guests();
        int all = trusted.size() + guests.size();
        IntFunction<JobNode> at =
                place -> place < trusted.size() ? trusted.get(place) : guests.get(place - trusted.size());
        Predicate<JobNode> suits = node -> task.suits(node) && (!node.isGuest() || isEmployed(node));
        List<JobNode> drawn = IntStream.generate(() -> random.nextInt(all))
                .limit(Math.min(all, 16))
                .mapToObj(at)
                .filter(suits)
                .limit(2)
                .toList();
        if (drawn.size() < 2) {
            int start = all == 0 ? 0 : random.nextInt(all);
            drawn = IntStream.range(start, start + all)
                    .mapToObj(place -> at.apply(place % all))
                    .filter(suits)
                    .limit(4)
                    .toList();
        }
        double like = task.attempts().isEmpty()
                ? 0
                : rank.applyAsDouble(task.attempts().get(0).node());
        return drawn.stream()
                .min(Comparator.comparing((JobNode node) -> node.isGuest() && !node.hasFreeSlot() && !isServing(node))
                        .thenComparingDouble(node -> Math.abs(rank.applyAsDouble(node) - like))
                        .thenComparingDouble(node -> (double) node.attempts().size() / slots(node)));
    }

    /** A guest's share of spot-checks holds among further votes as it does among first attempts. */
    void place(TaskRecord task, JobNode node) {
        if (node.isGuest()) {
            Stream.generate(() -> spotCheckFor(node))
                    .takeWhile(Optional::isPresent)
                    .forEach(check -> leases.place(check.orElseThrow(), node));
        }
        leases.place(task, node);
    }

    private void assign(Iterator<TaskRecord> waiting, List<JobNode> guests, ToLongFunction<JobNode> limit) {
        for (JobNode node : guests) {
            while (waiting.hasNext()
                    && node.mayGetTasks()
                    && node.isGuest()
                    && node.knowsJob()
                    && node.attempts().size() < limit.applyAsLong(node)
                    && isEmployed(node)) {
                leases.place(spotCheckFor(node).orElseGet(waiting::next), node);
            }
        }
    }

    private void classify(
            JobNode node, long age, List<Lease> onIdleNodes, List<Lease> onBusyNodes, List<Lease> overdue) {
        boolean running = node.isRunningAny();
        long timeout = results == 0 ? FIRST_GRACE : GRACE + (long) (TIMES_THE_MEAN * meanMicros);
        for (Lease lease : node.attempts()) {
            if (lease.task().isSpotCheck() || lease.isOverdue()) {
                continue;
            }
            if (lease.isRunning()) {
                if (clock.now() - lease.seenRunning() > timeout) {
                    overdue.add(lease);
                }
            } else if (clock.now() - lease.queued() > age) {
                (running ? onBusyNodes : onIdleNodes).add(lease);
            }
        }
    }

    private long takeBack(List<Lease> queued, long most) {
        List<Lease> taken = queued.stream().limit(Math.max(0, most)).toList();
        for (Lease lease : taken) {
            lease.node().satOnAttempt();
            leases.takeBack(lease, "another node was ready for it sooner");
        }
        return taken.size();
    }

    private long depth() {
        return results == 0 ? 1 : (long) Math.max(1, Math.min(MAX_DEPTH, PREFETCH_MICROS / Math.max(1, meanMicros)));
    }

    /** A guest is believed to have more than a few slots only as it delivers. */
    private static int slots(JobNode node) {
        return node.isGuest() ? (int) Math.min(node.slots(), 8 + 2 * node.delivered()) : node.slots();
    }

    private static boolean isServing(JobNode node) {
        return node.delivered() > 0 || node.isRunningAny();
    }

    private boolean isEmployed(JobNode guest) {
        return verification.employs(guest.site());
    }

    private Optional<TaskRecord> spotCheckFor(JobNode guest) {
        return verification.spotCheckFor(guest.site()).map(lifecycle::newSpotCheck);
    }
}
