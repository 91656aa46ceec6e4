package org.ciranda.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.ciranda.benchmarks.member.Contender;
import org.ciranda.benchmarks.member.Contender.Product;
import org.ciranda.benchmarks.member.Member;
import org.ciranda.benchmarks.member.Seat;
import org.jspecify.annotations.Nullable;

/** One contender's processes. They are started when first needed, and those that a workload has killed are replaced. */
final class Cluster implements AutoCloseable {
    /** Below the range that the system gives to outgoing connections. */
    private static final int FIRST_PORT = 21_000;

    private static final Duration FORMING = Duration.ofSeconds(60);

    final Contender contender;
    final Path folder;
    final Launcher launcher;
    private final Layout layout;
    private final Path logs;
    private final List<Child> started = new ArrayList<>();

    /** The live nodes but the submitter, by their place in {@link Layout#SLOWNESS}. */
    private final Map<Integer, Child> nodes = new TreeMap<>();

    private @Nullable Child submitter;
    private boolean warm;

    Cluster(Contender contender, Layout layout, Launcher launcher, Path logs) throws IOException {
        this.contender = contender;
        this.layout = layout;
        this.launcher = launcher;
        this.logs = logs;
        folder = Files.createTempDirectory(Launcher.TARGET, "cluster-");
    }

    /** The process that submits, once it sees all the layout's nodes. */
    Child submitter() throws IOException, InterruptedException {
        if (started.isEmpty()) {
            found();
        }
        fill();
        if (submitter == null) {
            submitter = start(seat(0), false, 1);
            submitter.await(Member.ANSWER);
        }
        long deadline = System.nanoTime() + FORMING.toNanos();
        while (submitter.ask("workers")[0] != layout.workers) {
            if (System.nanoTime() > deadline) {
                throw new IOException("the nodes did not find each other: see " + logs);
            }
            Thread.sleep(100);
        }
        return submitter;
    }

    List<Child> nodes() {
        return List.copyOf(nodes.values());
    }

    /** Whether this has been asked before: by a workload that then warmed the processes up. */
    boolean wasWarm() {
        boolean was = warm;
        warm = true;
        return was;
    }

    void kill(Child node) {
        node.kill();
        nodes.values().remove(node);
    }

    /** Starts a process that is a whole grid, and does not wait for it. */
    Child alone() throws IOException {
        return start(new Seat(contender, folder, nextPort(), Seat.ALONE, Layout.FOUR.slots), false, 1);
    }

    /** The first node is the submitter, unless that is a client. */
    private void found() throws IOException, InterruptedException {
        int slots = hasClient() || layout.submitterWorks ? layout.slots : 0;
        Seat seat = new Seat(contender, folder, FIRST_PORT, FIRST_PORT, slots);
        if (contender.product == Product.CIRANDA) {
            run(Launcher.ciranda("init", seat, "--site", "benchmark"));
        }
        Child first = start(seat, hasClient(), 1);
        awaitReady(first);
        if (hasClient()) {
            nodes.put(0, first);
        } else {
            submitter = first;
        }
        if (contender.product == Product.CIRANDA) {
            run(Launcher.ciranda("invite", seat, "--out", seat.invite().toString()));
        }
    }

    /** A node for each core at a time, or a join could time out for want of CPU. */
    private void fill() throws IOException, InterruptedException {
        List<Integer> empty = IntStream.range(layout.submitterWorks ? 1 : 0, layout.workers)
                .filter(place -> !nodes.containsKey(place))
                .boxed()
                .toList();
        for (List<Integer> wave : Lists.partition(empty, Runtime.getRuntime().availableProcessors())) {
            Map<Integer, Child> joining = new TreeMap<>();
            for (int place : wave) {
                joining.put(place, start(seat(layout.slots), hasClient(), Layout.SLOWNESS.get(place)));
            }
            for (Child node : joining.values()) {
                awaitReady(node);
            }
            nodes.putAll(joining);
        }
    }

    private Seat seat(int slots) {
        Child seed = hasClient() ? nodes().get(0) : requireNonNull(submitter);
        return new Seat(contender, folder, nextPort(), seed.port, slots);
    }

    private int nextPort() {
        return FIRST_PORT + 2 * started.size();
    }

    private Child start(Seat seat, boolean asCommand, int slowness) throws IOException {
        ProcessBuilder command = asCommand ? launcher.node(seat) : launcher.member(seat, slowness);
        Child child = new Child(command, seat.port(), log(Integer.toString(seat.port())));
        started.add(child);
        return child;
    }

    private void awaitReady(Child node) throws IOException, InterruptedException {
        node.await(hasClient() ? "{\"event\":\"ready\"" : Member.ANSWER);
    }

    private void run(ProcessBuilder command) throws IOException, InterruptedException {
        new Child(command, 0, log("commands")).await("{");
    }

    Path log(String name) {
        return logs.resolve(layout + "-" + contender.name() + "-" + name + ".log");
    }

    /** Whether the nodes are {@code ciranda node} commands, and the submitter their client. */
    private boolean hasClient() {
        return contender == Contender.CIRANDA_DURABLE;
    }

    /** Ends every process. The next workload gets new ones. */
    void reset() throws IOException {
        Child.end(started);
        started.clear();
        nodes.clear();
        submitter = null;
        warm = false;
        MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Override
    public void close() throws IOException {
        reset();
        Files.delete(folder);
    }
}
