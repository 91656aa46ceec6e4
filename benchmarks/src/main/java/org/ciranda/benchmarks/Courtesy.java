package org.ciranda.benchmarks;

import static com.google.common.base.Verify.verify;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ciranda.Grid;
import org.ciranda.Invite;
import org.ciranda.Job;
import org.ciranda.benchmarks.member.Contender;
import org.ciranda.benchmarks.member.Seat;

/** What a {@code ciranda node} that is full of tasks costs its machine's owner, on a machine with many processes. */
final class Courtesy implements Workload {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int PORT = 21_000;
    private static final int SLEEPERS = 400;
    private static final int BURST_MILLIS = 1_500;

/** The machine's own noise is larger than the difference that is looked for. */
private static final int MORE_ROUNDS = 3;

    private static final int WATCH_MILLIS = 20_000;
    private static final long TASK_MILLIS = 600_000;

    private final Effort effort;
    private final List<Child> children = new ArrayList<>();
    private final Table table =
            new Table("Courtesy, with %s more processes asleep".formatted(SLEEPERS), "", "measured");

    Courtesy(Effort effort) {
        this.effort = effort;
    }

    @Override
    public Layout layout() {
        return Layout.NONE;
    }

    @Override
    public List<Contender> contenders() {
        return List.of(Contender.CIRANDA);
    }

    @Override
    public void measure(Cluster cluster) throws IOException, InterruptedException {
        Seat seat = new Seat(Contender.CIRANDA_DURABLE, cluster.folder, PORT, PORT, CORES);
        try {
            shell(cluster, "for i in $(seq %s); do sleep 600 & done; echo; wait".formatted(SLEEPERS))
                    .await("");
            start(cluster, Launcher.ciranda("init", seat, "--site", "benchmark"))
                    .await("{");
            Child node = start(cluster, cluster.launcher.node(seat));
            node.await("{\"event\":\"ready\"");
            start(cluster, Launcher.ciranda("invite", seat, "--out", "" + seat.invite()))
                    .await("{");
            Child recorder = start(cluster, Launcher.ciranda("record", seat, "" + cluster.folder.resolve("trace")));
            try (Grid client = Grid.builder()
                    .home(cluster.folder.resolve("client"))
                    .invite(Invite.read(seat.invite()))
                    .peer(seat.address())
                    .connect()) {
                // The watchers warm up during the first half.
                compareSpeeds(start(cluster, ownersProgram()), client, node);
                fill(client, node);
                watch("a quiet owner", recorder, node);
                shell(cluster, "while :; do sh -c 'i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done'; done");
                watch("short-lived processes", recorder, node);
            }
        } finally {
            Child.end(children);
        }
    }

    private void compareSpeeds(Child owner, Grid client, Child node) throws IOException, InterruptedException {
        int millis = effort.scaled(BURST_MILLIS);
        Sample one = new Sample(new ArrayList<>());
        Sample all = new Sample(new ArrayList<>());
        owner.ask(CORES, millis);
        for (int round = 0; round < MORE_ROUNDS * effort.rounds(); round++) {
            double oneAlone = owner.ask(1, millis)[0];
            double allAlone = owner.ask(CORES, millis)[0];
            Job<Long> job = fill(client, node);
            one.values().add(owner.ask(1, millis)[0] / oneAlone);
            awaitLoad(node, true);
            all.values().add(owner.ask(CORES, millis)[0] / allAlone);
            job.cancel();
            awaitLoad(node, false);
        }
        table.row("the owner's speed ÷ that beside an idle node, with one thread", one);
        table.row("the same, with a thread for each core", all);
        table.atLeast("the owner's speed, the lower of the two", Math.min(one.median(), all.median()), 0.95);
    }

    private void watch(String owner, Child recorder, Child node) throws InterruptedException {
        int millis = effort.scaled(WATCH_MILLIS);
        Duration recorderBefore = recorder.cpu();
        Duration nodeBefore = node.cpu();
        Thread.sleep(millis);
        double watching = 100.0 * (double) recorder.cpu().minus(recorderBefore).toMillis() / millis;
        double whole = 100.0 * (double) node.cpu().minus(nodeBefore).toMillis() / millis;
        table.row("% of a core for a JVM that only watches, with " + owner, watching);
        table.row("% of a core for the whole node, with " + owner, whole);
        table.under("watching, % of a core, with " + owner, watching, 1);
    }

    private static Job<Long> fill(Grid client, Child node) throws InterruptedException {
        Job<Long> job = client.map(Collections.nCopies(CORES, TASK_MILLIS), millis -> OwnersProgram.compute(millis));
        awaitLoad(node, true);
        return job;
    }

    /** Waits until the node's workers have a busy core each, or none. */
    private static void awaitLoad(Child node, boolean full) throws InterruptedException {
        for (int second = 0; ; second++) {
            verify(second < 30, "the node's workers did not %s: is the machine busy?", full ? "fill it" : "stop");
            Duration before = node.childrensCpu();
            Thread.sleep(1_000);
            double cores = (double) node.childrensCpu().minus(before).toMillis() / 1_000;
            if (full ? cores > 0.8 * CORES : Math.abs(cores) < 0.02) {
                return;
            }
        }
    }

    private static ProcessBuilder ownersProgram() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), OwnersProgram.class.getName());
    }

    private Child shell(Cluster cluster, String script) throws IOException {
        return start(cluster, new ProcessBuilder("sh", "-c", script));
    }

    private Child start(Cluster cluster, ProcessBuilder command) throws IOException {
        Child child = new Child(command, 0, cluster.log("courtesy"));
        children.add(child);
        return child;
    }

    @Override
    public Table table() {
        return table;
    }
}
