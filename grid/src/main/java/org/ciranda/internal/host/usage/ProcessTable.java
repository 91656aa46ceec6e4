package org.ciranda.internal.host.usage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.ciranda.internal.host.usage.SystemStats.Reading;
import org.jspecify.annotations.Nullable;

/**
 * The machine's processes, and whom each works for. An update reads all new processes, and the old ones that are asked
 * for.
 */
final class ProcessTable {
    private static final String WORKER = "org.ciranda.WorkerMain";
    private static final String COMMANDS = "org.ciranda.cli.";

    private final SystemStats system;
    private final int self;

    /**
     * Oldest first, so that a parent is read before its child. A child that ends meanwhile is then not counted twice.
     */
    private final Map<Integer, TrackedProcess> processes = new LinkedHashMap<>();

    ProcessTable(SystemStats system, int self) {
        this.system = system;
        this.self = self;
    }

    Collection<TrackedProcess> all() {
        return processes.values();
    }

    void update(Predicate<TrackedProcess> wanted) throws IOException {
        Set<Integer> living = system.processes();
        List<TrackedProcess> ended = new ArrayList<>();
        Set<TrackedProcess> unclassified = new LinkedHashSet<>();
        for (TrackedProcess process : processes.values()) {
            String name = process.last.name();
            if (!living.remove(process.id) || (wanted.test(process) && !read(process))) {
                ended.add(process);
            } else if (!process.last.name().equals(name)) {
                // It has become another program, as the command's script becomes the JVM.
                unclassified.add(process);
            }
        }
        removeEnded(ended);
        for (int id : living) {
            system.read(id).map(first -> new TrackedProcess(id, first)).ifPresent(started -> {
                processes.put(id, started);
                unclassified.add(started);
            });
        }
        List.copyOf(unclassified).forEach(process -> classify(process, unclassified));
    }

    private boolean read(TrackedProcess process) {
        Optional<Reading> reading = system.read(process.id).filter(now -> now.started() == process.last.started());
        reading.ifPresent(now -> process.last = now);
        return reading.isPresent();
    }

    /** The system adds an ended process's ticks to its nearest living ancestor, which must not report them again. */
    private void removeEnded(List<TrackedProcess> ended) {
        Map<Integer, TrackedProcess> dead = new LinkedHashMap<>();
        ended.forEach(process -> dead.put(process.id, processes.remove(process.id)));
        if (!system.countsEndedChildren()) {
            return;
        }
        Set<TrackedProcess> ancestors = new LinkedHashSet<>();
        for (TrackedProcess process : ended) {
            TrackedProcess topmost = process;
            for (int steps = 0; steps < dead.size() && dead.containsKey(topmost.last.parent()); steps++) {
                topmost = dead.getOrDefault(topmost.last.parent(), topmost);
            }
            TrackedProcess ancestor = processes.get(topmost.last.parent());
            if (ancestor != null) {
                ancestor.childEnded(process);
                ancestors.add(ancestor);
            }
        }
        ancestors.forEach(this::read);
    }

    /**
     * A process keeps its owner when its parent ends. One that is an orphan when first seen gets its session leader's
     * owner.
     */
    private ProcessOwner classify(@Nullable TrackedProcess process, Set<TrackedProcess> unclassified) {
        if (process == null) {
            return ProcessOwner.OWNER;
        }
        if (unclassified.remove(process) && process.owner != ProcessOwner.TASKS) {
            ProcessOwner parent = classify(processes.get(process.last.parent()), unclassified);
            ProcessOwner leader = classify(processes.get(process.last.session()), unclassified);
            if (process.id == self) {
                process.owner = ProcessOwner.CIRANDA;
            } else if (parent == ProcessOwner.TASKS || leader == ProcessOwner.TASKS || isOwnWorker(process)) {
                process.owner = ProcessOwner.TASKS;
            } else if (parent == ProcessOwner.CIRANDA || leader == ProcessOwner.CIRANDA || isCiranda(process)) {
                process.owner = ProcessOwner.CIRANDA;
            }
        }
        return process.owner;
    }

    private boolean isOwnWorker(TrackedProcess process) {
        return process.last.parent() == self && system.arguments(process.id).contains(WORKER);
    }

    private boolean isCiranda(TrackedProcess process) {
        return process.last.name().startsWith("java")
                && system.arguments(process.id).stream()
                        .anyMatch(argument -> argument.equals(WORKER) || argument.startsWith(COMMANDS));
    }
}
