package org.ciranda.task.keeper;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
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
import org.jspecify.annotations.Nullable;

/** The nodes that a job has to do with, and which of them may be given tasks now. */
final class JobNodes {
    /** A second of silence. A wrong suspicion costs only a few copies. */
    static final int BEATS_TO_SUSPECT = 4;

    /** A first answer may have to wait for a handshake, and for classes to load. */
    private static final int BEATS_TO_FIRST_ANSWER = 12;

    private static final int STRIKES = 3;

    private final JobSpec job;
    private final Map<Id, JobNode> all = new LinkedHashMap<>();
    private final List<JobNode> changed = new ArrayList<>();
    private final List<JobNode> withMail = new ArrayList<>();
    private List<NodeInfo> roster = List.of();
    private List<JobNode> eligible = List.of();
    private long slots;
    private boolean stale;

    JobNodes(JobSpec job) {
        this.job = job;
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
        return node != null && node.peer().equals(peer) ? node : null;
    }

    /** A node that an earlier keeper logged, and that may be gone. */
    JobNode remembered(Id id) {
        return all.computeIfAbsent(
                id,
                unused -> new JobNode(new NodeInfo(
                        new Peer(id, Id.ZERO, ""),
                        "",
                        0,
                        new Machine(0, 0, "", 0, List.of(), false, Hardware.UNSTATED))));
    }

    void update(List<NodeInfo> newRoster) {
        roster = newRoster;
        all.values().forEach(node -> node.fit = false);
        for (NodeInfo info : roster) {
            if (lack(info).isEmpty()) {
                JobNode node = all.computeIfAbsent(info.id(), unused -> new JobNode(info));
                if (!info.equals(node.info)) {
                    node.info = info;
                    node.heard = false;
                    node.leaving = false;
                    node.strikes = 0;
                }
                node.fit = true;
                if (!node.heard) {
                    mail(node);
                }
            }
        }
        stale = true;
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

    void leaving(JobNode node) {
        node.leaving = true;
        stale = true;
    }

    /** Returns whether that sets the node aside. */
    boolean strike(JobNode node) {
        stale = true;
        return ++node.strikes == STRIKES;
    }

    void succeeded(JobNode node) {
        if (node.strikes < STRIKES) {
            node.strikes = 0;
        }
    }

    /** In the order of their ids. Nodes that were set aside count again when there are no others. */
    List<JobNode> eligible() {
        if (stale) {
            stale = false;
            List<JobNode> live = all.values().stream()
                    .filter(node -> node.fit && !node.suspected && !node.leaving)
                    .sorted(Comparator.comparing(JobNode::id))
                    .toList();
            List<JobNode> sound =
                    live.stream().filter(node -> node.strikes < STRIKES).toList();
            List<JobNode> before = eligible;
            eligible = sound.isEmpty() ? live : sound;
            eligible.stream().filter(node -> !node.eligible).forEach(this::changed);
            before.forEach(node -> node.eligible = false);
            eligible.forEach(node -> node.eligible = true);
            slots = eligible.stream().mapToLong(JobNode::slots).sum();
        }
        return eligible;
    }

    boolean isEligible(Peer peer) {
        eligible();
        JobNode node = find(peer);
        return node != null && node.eligible;
    }

    long slots() {
        eligible();
        return slots;
    }

    /** The place in {@link #eligible} of the first node at or after a key. */
    int ownerOf(Id key) {
        List<JobNode> ring = eligible();
        int found = Collections.binarySearch(Lists.transform(ring, JobNode::id), key);
        return found >= 0 ? found : (-found - 1) % ring.size();
    }

    /** Empty while the job has an eligible node, or has yet to see the roster. */
    String whyNoneIsEligible() {
        if (roster.isEmpty() || !eligible().isEmpty()) {
            return "";
        }
        Map<String, Long> counts = roster.stream()
                .collect(Collectors.groupingBy(
                        info -> lack(info).map(lacked -> "without " + lacked).orElse("silent or leaving"),
                        TreeMap::new,
                        Collectors.counting()));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", ", "no node can run it: ", ""));
    }

    void changed(JobNode node) {
        if (!node.changed) {
            node.changed = true;
            changed.add(node);
        }
    }

    List<JobNode> takeChanged() {
        List<JobNode> taken = List.copyOf(changed);
        taken.forEach(node -> node.changed = false);
        changed.clear();
        return taken;
    }

    JobNode mail(JobNode node) {
        if (!node.hasMail) {
            node.hasMail = true;
            withMail.add(node);
        }
        return node;
    }

    void sendMail(Messenger messenger, long epoch) {
        withMail.forEach(node -> node.sendMail(messenger, job, epoch));
        withMail.clear();
    }

    private Optional<String> lack(NodeInfo node) {
        if (!node.peer().site().equals(job.site())) {
            return Optional.of("the job's trust");
        }
        return node.machine().slots() == 0
                ? Optional.of("slots")
                : job.terms().requirements().unmetBy(node.machine());
    }
}
