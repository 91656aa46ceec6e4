package org.ciranda.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.ciranda.benchmarks.member.Contender;
import org.ciranda.benchmarks.member.Contender.Product;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "benchmarks/run", description = "Run Ciranda, Hazelcast and Ignite in turn on the same work.")
public final class Main implements Callable<Integer> {
    @Parameters(
            paramLabel = "WORKLOAD",
            description =
                    "Default: all, which are cold, history, courtesy, max-flow, map, futures, scaling, durable, idle,"
                            + " round-trip, uneven, freeze and crash.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--systems", paramLabel = "NAME", split = ",", description = "Of ciranda, hazelcast and ignite.")
    private Set<Product> products = EnumSet.allOf(Product.class);

    @Option(names = "--quick", description = "Only see that the workloads work. The figures mean nothing.")
    private boolean quick;

    @Option(names = "--jvm", paramLabel = "OPTION", description = "A JVM option for Ciranda's nodes and clients.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    private final PrintStream out = new PrintStream(System.out, true, UTF_8);
    private final long start = System.nanoTime();
    private boolean failed;

    public static void main(String[] arguments) {
        Logger.getLogger("").setLevel(Level.WARNING);
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    /** In the order in which they run: an idle node has run nothing yet, and the faults come last. */
    private static Map<String, Workload> workloads(Effort effort) {
        Map<String, Workload> all = new LinkedHashMap<>();
        all.put("cold", new ColdStart(effort));
        all.put("history", new HistoryCost(effort));
        all.put("courtesy", new Courtesy(effort));
        all.put("max-flow", new MaxFlows(effort));
        all.put("map", new Throughput(Throughput.Kind.MAP, effort));
        all.put("futures", new Throughput(Throughput.Kind.FUTURES, effort));
        all.put("scaling", new Scaling(effort));
        all.put("durable", new Throughput(Throughput.Kind.DURABLE, effort));
        all.put("idle", new Idle(effort));
        all.put("round-trip", new RoundTrip(effort));
        all.put("uneven", new UnevenBag(effort));
        all.put("freeze", new Fault(Fault.Kind.FREEZE, effort));
        all.put("crash", new Fault(Fault.Kind.CRASH, effort));
        return all;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Workload> workloads = workloads(quick ? Effort.QUICK : Effort.FULL);
        for (String name : names) {
            if (!workloads.containsKey(name)) {
                System.err.println(
                        "There is no workload \"" + name + "\". There are: " + String.join(", ", workloads.keySet()));
                return CommandLine.ExitCode.USAGE;
            }
        }
        if (!names.isEmpty()) {
            workloads.keySet().retainAll(names);
        }
        Path logs = Files.createTempDirectory(Launcher.TARGET, "logs-");
        out.printf(
                "Java %s, %d cores. A figure is a median, with its range in brackets.%s%n%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                quick ? " This is a quick run: the figures mean nothing." : "");
        for (Layout layout : Layout.values()) {
            Map<String, Workload> sharing = new LinkedHashMap<>(workloads);
            sharing.values().removeIf(workload -> workload.layout() != layout);
            run(sharing, layout, logs);
        }
        note("done; the processes' logs are in " + logs);
        return failed ? 1 : 0;
    }

    /** Runs workloads that share their processes, and prints each table once its last contender has run. */
    private void run(Map<String, Workload> workloads, Layout layout, Path logs)
            throws IOException, InterruptedException {
        for (Contender contender : Contender.values()) {
            try (Cluster cluster = new Cluster(contender, layout, new Launcher(jvmOptions), logs)) {
                for (Map.Entry<String, Workload> entry : workloads.entrySet()) {
                    Workload workload = entry.getValue();
                    List<Contender> chosen = workload.contenders().stream()
                            .filter(each -> products.contains(each.product))
                            .toList();
                    if (chosen.contains(contender)) {
                        measure(entry.getKey(), workload, cluster);
                        if (contender == chosen.get(chosen.size() - 1)) {
                            out.println(workload.table());
                        }
                    }
                }
            }
        }
    }

    private void measure(String name, Workload workload, Cluster cluster) throws IOException, InterruptedException {
        note(name + ": " + cluster.contender);
        try {
            workload.measure(cluster);
        } catch (IOException | RuntimeException e) {
            failed = true;
            out.printf("**`%s` failed for %s:** %s%n%n", name, cluster.contender, e);
            cluster.reset();
        }
    }

    private void note(String text) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        System.err.printf("[%d:%02d] %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), text);
    }
}
