package org.ciranda.internal.keeper;

import java.time.Duration;
import org.ciranda.comm.Loop;
import org.ciranda.internal.trust.SiteRegistry;
import org.ciranda.task.policy.AllocationPolicy;

/** Keeps the number of a job's nodes in step with its work: more are recruited as its backlog grows, and idle ones are dismissed. */
final class NodeDemand {
    /** Long enough for a program to submit its next tasks to nodes that still have its code loaded. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(10);

    /** However few its tasks, a job has a node for each try and one more, up to this many. */
    private static final int MAX_NODES_FOR_RETRIES = 8;

    /** Nodes on standby cost little. They give a policy that ranks nodes a choice, and take the tasks of nodes that fail. */
    private static final int SPARE_SLOTS_PER_TASK = 2;

    private static final int MAX_SPARE_SLOTS = 64;

    private final Loop loop;
    private final SiteRegistry sites;
    private final JobNodes nodes;
    private final Recruiter recruiter;
    private final OpenTasks tasks;
    private final LeaseProtocol leases;
    private final TaskPlacement placement;
    private final boolean idleNodesSteal;
    private final int minNodes;
    private long wantedNodes;

    NodeDemand(
            Keeper.Services services,
            JobContext context,
            Recruiter recruiter,
            OpenTasks tasks,
            LeaseProtocol leases,
            TaskPlacement placement,
            AllocationPolicy policy) {
        this.loop = services.messenger().loop();
        this.sites = services.ledger().sites();
        this.nodes = context.nodes();
        this.recruiter = recruiter;
        this.tasks = tasks;
        this.leases = leases;
        this.placement = placement;
        this.idleNodesSteal = steals(policy);
        this.minNodes =
                Math.min(MAX_NODES_FOR_RETRIES - 2, context.job().settings().retries()) + 2;
        this.wantedNodes = minNodes;
    }

    /** Asks for the nodes that are missing. Returns whether the waiting tasks should wait for those. */
    boolean recruit() {
        EligibleNodes eligible = nodes.eligible();
        // Guests own no keys, so they get tasks only if they are recruited.
        boolean forAllTasks = placement.choosesNodes() || sites.hasGuests();
        long slots = forAllTasks
                ? tasks.admitted() + Math.min(MAX_SPARE_SLOTS, SPARE_SLOTS_PER_TASK * tasks.admitted())
                : idleNodesSteal ? leases.onTrusted() : 0;
        slots = Math.max(slots, Math.min(1, tasks.admitted()));
        recruiter.need(
                slots - eligible.trustedSlots() - eligible.guests().size(),
                wantedNodes - count(eligible),
                wantedNodes > minNodes);
        return forAllTasks && recruiter.isGrowing();
    }

    /** If idle nodes steal by themselves, tells as many of them of the job as there are queued attempts. */
    void introduceThieves() {
        if (idleNodesSteal) {
            nodes.introduceThieves(leases.onTrusted());
        }
    }

    void heartbeat() {
        EligibleNodes eligible = nodes.eligible();
        boolean needsOtherNodes =
                placement.hasStuckTasks() || (eligible.trusted().isEmpty() && tasks.admitted() > 0);
        wantedNodes = needsOtherNodes ? minNodes + 1 + count(eligible) * 5 / 4 : minNodes;
        boolean thievesWanted = idleNodesSteal
                && leases.onTrusted()
                        > eligible.trusted().stream()
                                .mapToLong(node ->
                                        Math.min(node.slots(), node.attempts().size()))
                                .sum();
        long now = loop.nanos();
        for (JobNode node : nodes.all()) {
            if (!node.attempts().isEmpty()) {
                // A thief may have been dismissed just as it stole.
                nodes.introduce(node);
                node.markBusy(now);
            } else if (node.isIntroduced() && now - node.lastBusy() > IDLE_TIMEOUT.toNanos()) {
                node.markBusy(now);
                if (mayDismiss(node, thievesWanted)) {
                    nodes.dismiss(node);
                    recruiter.release(node.peer());
                } else if (node.isSuspected()) {
                    recruiter.ping(node.peer(), () -> {});
                }
            } else if (!node.isIntroduced()
                    && node.isSuitable()
                    && tasks.admitted() > 0
                    && nodes.standbyHeartbeat(node)) {
                // It sends no heartbeats, and must not be given a task if it has frozen.
                recruiter.ping(node.peer(), () -> nodes.pingAnswered(node));
            }
        }
    }

    /**
     * Whether a node that has long been idle may forget the job. One that is silent, leaving or yielding stays, since only its
     * heartbeats can say when it is back.
     */
    private static boolean mayDismiss(JobNode node, boolean thievesWanted) {
        return !node.isSuitable()
                || !(thievesWanted
                        || node.isSuspected()
                        || node.isLeaving()
                        || node.yielding().isPresent());
    }

    private static long count(EligibleNodes eligible) {
        return (long) eligible.trusted().size() + eligible.guests().size();
    }

    /** A policy that throws here throws on an idle node too, which reports that. */
    private static boolean steals(AllocationPolicy policy) {
        try {
            return policy.whenIdle(0).isPresent();
        } catch (RuntimeException e) {
            return true;
        }
    }
}
