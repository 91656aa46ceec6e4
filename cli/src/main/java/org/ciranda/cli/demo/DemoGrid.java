package org.ciranda.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Invite;
import org.ciranda.JobInfo;
import org.ciranda.admin.Home;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.sites.NewGridOptions;
import org.ciranda.event.GridListener;

/** {@link DemoNode} processes on loopback, with a temporary home. Closing it leaves nothing of either. */
final class DemoGrid implements AutoCloseable {
    private static final List<String> FAST_START = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xlog:disable",
            "--enable-native-access=ALL-UNNAMED");
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final Path home = Files.createTempDirectory("ciranda-demo-");
    private final List<Process> nodes = new CopyOnWriteArrayList<>();
    private final List<Process> saboteurs = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();

    DemoGrid() throws IOException {}

    /** A folder that goes when the nodes do. */
    Path home() {
        return home;
    }

    /** Starts the nodes side by side, and does not wait for them. Each saboteur is a guest site of one node. */
    synchronized void start(int count, int saboteurCount, NewGridOptions newGrid) throws IOException {
        while (nodes.size() < count) {
            nodes.add(launch("node-" + (nodes.size() + 1)));
        }
        newGrid.init(Home.at(home), "demo");
        while (saboteurs.size() < saboteurCount) {
            String site = DemoNode.SABOTEUR + (saboteurs.size() + 1);
            Home.at(home.resolve(site)).adopt(Home.at(home).admit(site));
            saboteurs.add(launch(site));
        }
        startNodes(nodes, List.of());
    }

    /** Gives a client, once all the nodes are on one ring. */
    Grid connect(GridListener listener) throws IOException, InterruptedException {
        awaitReady(nodes);
        startSaboteurs();
        awaitReady(saboteurs);
        Grid client =
                Grid.builder().home(home).listener(new DemoListener(listener)).connect();
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (client.nodes().size() < processes().filter(Process::isAlive).count()) {
            if (Instant.now().isAfter(deadline)) {
                throw CommandException.failed("The nodes did not find each other");
            }
            Thread.sleep(POLL_INTERVAL.toMillis());
        }
        var unused = watchdog.scheduleWithFixedDelay(() -> forceStrandedJobs(client), 1, 1, TimeUnit.SECONDS);
        return client;
    }

    List<Long> processIds() {
        return processes().map(Process::pid).toList();
    }

    private Process launch(String name) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(FAST_START);
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:SharedArchiveFile="))
                .forEach(command::add);
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), DemoNode.class.getName(), home.toString()));
        command.add(name);
        return new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    }

    /** A guest needs the addresses of nodes that are up. */
    private synchronized void startSaboteurs() throws IOException {
        Home founder = Home.at(home);
        Invite own = founder.invite().orElseThrow(() -> CommandException.failed("Interrupted"));
        startNodes(saboteurs, founder.knownAddresses(own));
    }

    private static void startNodes(List<Process> some, List<String> peers) throws IOException {
        for (Process node : some) {
            node.getOutputStream().write((String.join(" ", peers) + "\n").getBytes(UTF_8));
            node.getOutputStream().flush();
        }
    }

    private static void awaitReady(List<Process> some) throws IOException {
        for (Process node : some) {
            String answer = node.inputReader().readLine();
            if (!DemoNode.READY.equals(answer)) {
                throw CommandException.failed(
                        "A node did not start: " + (answer == null ? "its process ended" : answer));
            }
        }
    }

    private Stream<Process> processes() {
        return Stream.concat(nodes.stream(), saboteurs.stream());
    }

    /** A node that was killed will not come back, so no job should wait for it. */
    private void forceStrandedJobs(Grid client) {
        try {
            if (alive() == 0) {
                client.close();
                watchdog.shutdown();
            } else if (alive() < nodes.size()) {
                client.jobs().stream().filter(JobInfo::stranded).forEach(job -> client.force(job.id()));
            }
        } catch (GridException ringIsMending) {
            // The next round tries again.
        }
    }

    /** How many of the honest nodes are left. */
    long alive() {
        return nodes.stream().filter(Process::isAlive).count();
    }

    @Override
    public synchronized void close() throws IOException {
        watchdog.shutdownNow();
        processes().forEach(Process::destroyForcibly);
        processes().forEach(node -> node.onExit().join());
        DemoFolder.delete(home);
    }
}
