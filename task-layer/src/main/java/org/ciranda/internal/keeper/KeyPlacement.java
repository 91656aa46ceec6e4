package org.ciranda.internal.keeper;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Overlay;
import org.jspecify.annotations.Nullable;

/**
 * Places tasks by key, through {@link Overlay#insert}. The overlay finds each task's node. This only says which nodes the job
 * may use, and makes the attempts.
 */
final class KeyPlacement implements Overlay.Delivery<TaskRecord> {
    /** Guests can misroute a lookup for ever. After this, a task goes to the next node that the job already knows. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private record Insert(long deadline, Runnable giveUp) {}

    private final Loop loop;
    private final Overlay overlay;
    private final JobNodes nodes;
    private final Eligibility eligibility;
    private final Recruiter recruiter;
    private final LeaseProtocol leases;
    private final Runnable requestPass;
    private final Set<TaskRecord> underWay = new HashSet<>();
    private final Deque<Insert> inserts = new ArrayDeque<>();
    private final List<TaskRecord> unsent = new ArrayList<>();
    private final Map<Peer, List<TaskRecord>> routed = new LinkedHashMap<>();
    private final List<TaskRecord> missed = new ArrayList<>();
    private boolean anyMissed;

    KeyPlacement(
            Keeper.Services services,
            JobNodes nodes,
            Eligibility eligibility,
            Recruiter recruiter,
            LeaseProtocol leases,
            Runnable requestPass) {
        this.loop = services.messenger().loop();
        this.overlay = services.overlay();
        this.nodes = nodes;
        this.eligibility = eligibility;
        this.recruiter = recruiter;
        this.leases = leases;
        this.requestPass = requestPass;
    }

    void add(TaskRecord task) {
        if (underWay.add(task)) {
            unsent.add(task);
        }
    }

    /** Whether the nodes that the job may use are too rare to be found from the tasks' keys alone. */
    boolean hasMissed() {
        return anyMissed;
    }

    /** Inserts the tasks that have been added, and places those that the overlay has routed by now. */
    void flush(AllocationBoard board) {
        if (underWay.isEmpty()) {
            return;
        }
        if (!unsent.isEmpty()) {
            SortedMap<Id, TaskRecord> byKey = new TreeMap<>();
            unsent.forEach(task -> byKey.put(board.keyOf(task), task));
            unsent.clear();
            inserts.add(new Insert(loop.nanos() + TIMEOUT.toNanos(), overlay.insert(byKey, this)));
        }
        while (!inserts.isEmpty() && inserts.element().deadline - loop.nanos() < 0) {
            inserts.remove().giveUp.run();
        }
        routed.forEach((peer, tasks) -> place(tasks, task -> nodes.find(peer)));
        routed.clear();
        place(missed, board::owner);
        missed.clear();
        if (underWay.isEmpty()) {
            inserts.clear();
        }
    }

    @Override
    public void accepts(Peer peer, Consumer<Boolean> answer) {
        if (eligibility.isGuest(peer.site())) {
            answer.accept(false);
            return;
        }
        recruiter.recruit(peer, () -> answer.accept(nodes.isTrustedAndEligible(peer)));
    }

    @Override
    public void deliver(Peer node, List<TaskRecord> batch) {
        routed.computeIfAbsent(node, unused -> new ArrayList<>()).addAll(batch);
        requestPass.run();
    }

    @Override
    public void missed(List<TaskRecord> tasks) {
        anyMissed = true;
        missed.addAll(tasks);
        requestPass.run();
    }

    /** A task whose node is no longer eligible goes on waiting, and is inserted again. */
    private void place(List<TaskRecord> tasks, Function<TaskRecord, @Nullable JobNode> nodeOf) {
        tasks.sort(Comparator.comparingLong(TaskRecord::index));
        for (TaskRecord task : tasks) {
            underWay.remove(task);
            JobNode node = task.isPending() && task.isUnrestricted() ? nodeOf.apply(task) : null;
            if (node != null && node.isEligible()) {
                leases.place(task, node);
            }
        }
    }
}
