package org.ciranda.task.keeper;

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
import org.ciranda.task.Hardware;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Machine;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.TaskMessages.Vouch;
import org.jspecify.annotations.Nullable;

/** The nodes that a job has to do with, and which of them may be given tasks now. */
final class JobNodes {
    /** A second of silence. A wrong suspicion costs only a few copies. */
    static final int BEATS_TO_SUSPECT = 4;

    /** A first answer may have to wait for a handshake, and for classes to load. */
    private static final int BEATS_TO_FIRST_ANSWER = 12;

    private final JobSpec job;
    private final Vetting vetting;
    private final Map<Id, JobNode> all = new LinkedHashMap<>();
    private final List<JobNode> changed = new ArrayList<>();
    private final List<JobNode> changedGuests = new ArrayList<>();
    private final List<JobNode> withMail = new ArrayList<>();
    private List<NodeInfo> roster = List.of();
    private Lineup lineup = Lineup.EMPTY;
    private List<Id> trusted = List.of();

    private boolean stale;

    JobNodes(JobSpec job, Vetting vetting) {
        this.job = job;
        this.vetting = vetting;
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
            node.silentBeats = 0;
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
                        new Machine(0, 0, "", 0, List.of(), false, Hardware.UNSTATED, Optional.empty()))));
    }

    /** Returns the nodes whose attempts were placed on terms that no longer hold. */
    List<JobNode> update(List<NodeInfo> newRoster) {
        roster = newRoster;
        boolean trustChanged = !trusted.equals(vetting.trusted());
        trusted = vetting.trusted();
        List<JobNode> reassessed = new ArrayList<>();
        for (JobNode node : all.values()) {
            node.fit = false;
            node.heard &= !trustChanged;
            if (!node.peer().isClient() && assess(node)) {
                reassessed.add(node);
            }
        }
        for (NodeInfo info : roster) {
            if (vetting.objection(info).isEmpty()) {
                JobNode node = all.computeIfAbsent(info.id(), unused -> new JobNode(info));
                if (!info.lasting().equals(node.info.lasting())) {
                    node.heard = false;
                    node.leaving = false;
                    node.away = Optional.empty();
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
    boolean beat(JobNode node, boolean justTakenOver) {
        node.stealingBeats = Math.max(0, node.stealingBeats - 1);
        node.silentBeats++;
        if (node.silentBeats >= (node.heard || justTakenOver ? BEATS_TO_SUSPECT : BEATS_TO_FIRST_ANSWER)) {
            suspect(node);
        }
        if (node.fit && node.silentBeats % BEATS_TO_SUSPECT == 0) {
            mail(node);
        }
        return node.suspected;
    }

    void suspect(JobNode node) {
        stale |= !node.suspected;
        node.suspected = true;
        node.heard = false;
    }

    void vouched(JobNode node, Vouch vouch) {
        if (node.guest && (vouch.free() != node.free || node.leases.isEmpty())) {
            changed(node);
        }
        node.free = vouch.free();
        stale |= (vouch.leaving() && !node.leaving) || !vouch.away().equals(node.away);
        node.away = vouch.away();
        node.leaving |= vouch.leaving();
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
    Lineup lineup() {
        if (stale) {
            stale = false;
            lineup = new Lineup(all.values());
            Iterables.filter(lineup.all(), node -> !node.eligible).forEach(this::changed);
            all.values().forEach(node -> node.eligible = false);
            lineup.all().forEach(node -> node.eligible = true);
        }
        return lineup;
    }

    boolean maySteal(Peer peer) {
        JobNode node = find(peer);
        return !lineup().trusted.isEmpty() && node != null && node.isEligible();
    }

    boolean isBarred(Peer peer) {
        JobNode node = all.get(peer.id());
        return node != null && node.barred;
    }

    /** Empty while the job has an eligible node, or has yet to see the roster. */
    Optional<String> whyNoneIsEligible() {
        if (roster.isEmpty() || lineup().slots > 0) {
            return Optional.empty();
        }
        Map<String, Long> counts = roster.stream()
                .collect(Collectors.groupingBy(
                        info -> vetting.objection(info).orElseGet(() -> whyAbsent(info)),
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

    void sendMail(Messenger messenger, long epoch) {
        withMail.forEach(node -> node.sendMail(messenger, job, trusted, epoch));
        withMail.clear();
    }

    private String whyAbsent(NodeInfo info) {
        return Optional.ofNullable(all.get(info.id()))
                .filter(node -> !node.suspected)
                .flatMap(node -> node.isSetAside()
                        ? Optional.of("set aside for failing tasks")
                        : node.away.map(away -> "standing back (" + away.why().reason() + ")"))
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
        boolean guest = vetting.isGuest(node.site());
        boolean barred = vetting.isBarred(node.site()) || (guest && !job.terms().allowsCopies());
        boolean different = guest != node.guest || barred != node.barred;
        node.guest = guest;
        node.barred = barred;
        node.eligible &= !different;
        node.heard &= !different;
        return different;
    }
}
