package org.ciranda.internal.keeper;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseRenewal;
import org.ciranda.internal.protocol.Hardware;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.MachineInfo;
import org.ciranda.internal.protocol.NodeInfo;
import org.jspecify.annotations.Nullable;

/** The nodes that a job has to do with, and which of them may be given tasks now. */
final class JobNodes {
    /** A second of silence. A wrong suspicion costs only a few copies. */
    static final int HEARTBEATS_TO_SUSPECT = 4;

    /** A first answer may have to wait for a handshake, and for classes to load. */
    private static final int HEARTBEATS_TO_FIRST_ANSWER = 12;

    private final JobSpec job;
    private final Eligibility eligibility;
    private final Map<Id, JobNode> all = new LinkedHashMap<>();
    private final List<JobNode> changed = new ArrayList<>();
    private final List<JobNode> changedGuests = new ArrayList<>();
    private final List<JobNode> withMail = new ArrayList<>();
    private List<NodeInfo> roster = List.of();
    private EligibleNodes eligible = EligibleNodes.EMPTY;
    private List<Id> trusted = List.of();

    private boolean stale;

    JobNodes(JobSpec job, Eligibility eligibility) {
        this.job = job;
        this.eligibility = eligibility;
    }

    List<NodeInfo> roster() {
        return roster;
    }

    Collection<JobNode> all() {
        return all.values();
    }

    /** The sender of a message, which is thereby alive; null for one that the job does not know. */
    @Nullable
    JobNode heardFrom(Peer sender) {
        JobNode node = find(sender);
        if (node != null) {
            node.silentHeartbeats = 0;
            node.heard = true;
            stale |= node.suspected;
            node.suspected = false;
        }
        return node;
    }

    @Nullable
    JobNode find(Peer peer) {
        JobNode node = all.get(peer.id());
        return node != null && node.peer().equals(peer) && !node.barred ? node : null;
    }

    /** A node that an earlier keeper logged, and that may be gone. */
    JobNode remembered(Id id) {
        return all.computeIfAbsent(
                id,
                unused -> new JobNode(new NodeInfo(
                        new Peer(id, Id.ZERO, ""),
                        "",
                        0,
                        new MachineInfo(0, 0, "", 0, List.of(), false, Hardware.UNSTATED, Optional.empty()))));
    }

    /** Returns the nodes whose attempts were placed on terms that no longer hold. */
    List<JobNode> update(List<NodeInfo> newRoster) {
        roster = newRoster;
        boolean trustChanged = !trusted.equals(eligibility.trusted());
        trusted = eligibility.trusted();
        List<JobNode> reassessed = new ArrayList<>();
        for (JobNode node : all.values()) {
            node.fit = false;
            node.heard &= !trustChanged;
            if (!node.peer().isClient() && assess(node)) {
                reassessed.add(node);
            }
        }
        for (NodeInfo info : roster) {
            if (eligibility.objection(info).isEmpty()) {
                JobNode node = all.computeIfAbsent(info.id(), unused -> new JobNode(info));
                if (!info.lasting().equals(node.info.lasting())) {
                    node.heard = false;
                    node.leaving = false;
                    node.yielding = Optional.empty();
                    node.strikes = 0;
                }
                node.info = info;
                assess(node);
                node.fit = true;
                if (!node.heard) {
                    mail(node);
                }
            }
        }
        stale = true;
        return reassessed;
    }

    /** Returns whether the node is under suspicion now. */
    boolean heartbeat(JobNode node, boolean justTakenOver) {
        node.stealingHeartbeats = Math.max(0, node.stealingHeartbeats - 1);
        node.silentHeartbeats++;
        if (node.silentHeartbeats
                >= (node.heard || justTakenOver ? HEARTBEATS_TO_SUSPECT : HEARTBEATS_TO_FIRST_ANSWER)) {
            suspect(node);
        }
        if (node.fit && node.silentHeartbeats % HEARTBEATS_TO_SUSPECT == 0) {
            mail(node);
        }
        return node.suspected;
    }

    void suspect(JobNode node) {
        stale |= !node.suspected;
        node.suspected = true;
        node.heard = false;
    }

    void vouched(JobNode node, LeaseRenewal renewal) {
        if (node.guest && (renewal.free() != node.free || node.leases.isEmpty())) {
            changed(node);
        }
        node.free = renewal.free();
        stale |= (renewal.leaving() && !node.leaving) || !renewal.yielding().equals(node.yielding);
        node.yielding = renewal.yielding();
        node.leaving |= renewal.leaving();
    }

    /** Returns whether that sets the node aside. */
    boolean strike(JobNode node) {
        stale = true;
        return ++node.strikes == JobNode.STRIKES;
    }

    void succeeded(JobNode node) {
        if (!node.isSetAside()) {
            node.strikes = 0;
        }
    }

    /** Worked out anew only after a change. */
    EligibleNodes eligible() {
        if (stale) {
            stale = false;
            eligible = new EligibleNodes(all.values());
            Iterables.filter(eligible.all(), node -> !node.eligible).forEach(this::changed);
            all.values().forEach(node -> node.eligible = false);
            eligible.all().forEach(node -> node.eligible = true);
        }
        return eligible;
    }

    boolean maySteal(Peer peer) {
        JobNode node = find(peer);
        return !eligible().trusted.isEmpty() && node != null && node.isEligible();
    }

    boolean isBarred(Peer peer) {
        JobNode node = all.get(peer.id());
        return node != null && node.barred;
    }

    /** Empty while the job has an eligible node, or has yet to see the roster. */
    Optional<String> whyNoneIsEligible() {
        if (roster.isEmpty() || eligible().slots > 0) {
            return Optional.empty();
        }
        Map<String, Long> counts = roster.stream()
                .collect(Collectors.groupingBy(
                        info -> eligibility.objection(info).orElseGet(() -> whyAbsent(info)),
                        TreeMap::new,
                        Collectors.counting()));
        return Optional.of(counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", ", "no node can run it: ", "")));
    }

    void changed(JobNode node) {
        if (!node.changed) {
            node.changed = true;
            (node.guest ? changedGuests : changed).add(node);
        }
    }

    List<JobNode> takeChanged() {
        return take(changed);
    }

    List<JobNode> takeChangedGuests() {
        return take(changedGuests);
    }

    JobNode mail(JobNode node) {
        if (!node.hasMail) {
            node.hasMail = true;
            withMail.add(node);
        }
        return node;
    }

    void sendMail(Messenger messenger, long term) {
        withMail.forEach(node -> node.sendMail(messenger, job, trusted, term));
        withMail.clear();
    }

    private String whyAbsent(NodeInfo info) {
        return Optional.ofNullable(all.get(info.id()))
                .filter(node -> !node.suspected)
                .flatMap(node -> node.isSetAside()
                        ? Optional.of("set aside for failing tasks")
                        : node.yielding.map(
                                yielding -> "standing back (" + yielding.why().reason() + ")"))
                .orElse("silent or leaving");
    }

    private static List<JobNode> take(List<JobNode> nodes) {
        List<JobNode> taken = List.copyOf(nodes);
        taken.forEach(node -> node.changed = false);
        nodes.clear();
        return taken;
    }

    /** Returns whether that changed anything. */
    private boolean assess(JobNode node) {
        boolean guest = eligibility.isGuest(node.site());
        boolean barred =
                eligibility.isBarred(node.site()) || (guest && !job.settings().allowsCopies());
        boolean different = guest != node.guest || barred != node.barred;
        node.guest = guest;
        node.barred = barred;
        node.eligible &= !different;
        node.heard &= !different;
        return different;
    }
}
