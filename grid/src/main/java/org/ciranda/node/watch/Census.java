package org.ciranda.node.watch;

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
import org.ciranda.node.watch.Machine.Reading;
import org.jspecify.annotations.Nullable;

/** The machine's processes, and whom each works for. It reads the new ones, and of the others those it is asked to. */
final class Census {
    private static final String WORKER = "org.ciranda.WorkerMain";
    private static final String COMMANDS = "org.ciranda.cli.";

    private final Machine machine;
    private final int self;

    /** The oldest first, so that a parent is read before its child can end and be counted in both. */
    private final Map<Integer, Followed> processes = new LinkedHashMap<>();

    Census(Machine machine, int self) {
        this.machine = machine;
        this.self = self;
    }

    Collection<Followed> all() {
        return processes.values();
    }

    void update(Predicate<Followed> wanted) throws IOException {
        Set<Integer> living = machine.processes();
        List<Followed> ended = new ArrayList<>();
        Set<Followed> strangers = new LinkedHashSet<>();
        for (Followed process : processes.values()) {
            String name = process.last.name();
            if (!living.remove(process.id) || (wanted.test(process) && !read(process))) {
                ended.add(process);
            } else if (!process.last.name().equals(name)) {
                // It has become another program, as the command's script becomes the JVM.
                strangers.add(process);
            }
        }
        bury(ended);
        for (int id : living) {
            machine.read(id).map(first -> new Followed(id, first)).ifPresent(born -> {
                processes.put(id, born);
                strangers.add(born);
            });
        }
        List.copyOf(strangers).forEach(stranger -> identify(stranger, strangers));
    }

    private boolean read(Followed process) {
        Optional<Reading> reading = machine.read(process.id).filter(now -> now.started() == process.last.started());
        reading.ifPresent(now -> process.last = now);
        return reading.isPresent();
    }

    /** What a process used after its last reading shows in the ticks of its nearest living ancestor. */
    private void bury(List<Followed> ended) {
        Map<Integer, Followed> dead = new LinkedHashMap<>();
        ended.forEach(process -> dead.put(process.id, processes.remove(process.id)));
        if (!machine.bequeaths()) {
            return;
        }
        Set<Followed> heirs = new LinkedHashSet<>();
        for (Followed process : ended) {
            Followed eldest = process;
            for (int steps = 0; steps < dead.size() && dead.containsKey(eldest.last.parent()); steps++) {
                eldest = dead.getOrDefault(eldest.last.parent(), eldest);
            }
            Followed heir = processes.get(eldest.last.parent());
            if (heir != null) {
                heir.inherit(process);
                heirs.add(heir);
            }
        }
        heirs.forEach(this::read);
    }

    /** A process keeps its party when its parent ends. One that was an orphan when first seen has its session's. */
    private Party identify(@Nullable Followed process, Set<Followed> strangers) {
        if (process == null) {
            return Party.OWNER;
        }
        if (strangers.remove(process) && process.party != Party.TASKS) {
            Party parent = identify(processes.get(process.last.parent()), strangers);
            Party leader = identify(processes.get(process.last.session()), strangers);
            if (process.id == self) {
                process.party = Party.CIRANDA;
            } else if (parent == Party.TASKS || leader == Party.TASKS || isOwnWorker(process)) {
                process.party = Party.TASKS;
            } else if (parent == Party.CIRANDA || leader == Party.CIRANDA || isCiranda(process)) {
                process.party = Party.CIRANDA;
            }
        }
        return process.party;
    }

    private boolean isOwnWorker(Followed process) {
        return process.last.parent() == self && machine.arguments(process.id).contains(WORKER);
    }

    private boolean isCiranda(Followed process) {
        return process.last.name().startsWith("java")
                && machine.arguments(process.id).stream()
                        .anyMatch(argument -> argument.equals(WORKER) || argument.startsWith(COMMANDS));
    }
}
