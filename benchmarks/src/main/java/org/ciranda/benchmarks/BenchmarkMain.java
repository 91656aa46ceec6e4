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
import org.ciranda.benchmarks.member.SystemUnderTest;
import org.ciranda.benchmarks.member.SystemUnderTest.Product;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "benchmarks/run", description = "Run Ciranda, Hazelcast and Ignite in turn on the same work.")
public final class BenchmarkMain implements Callable<Integer> {
    @Parameters(
            paramLabel = "WORKLOAD",
            description =
                    "Default: all, which are cold, history, courtesy, max-flow, map, futures, scaling, durable, data,"
                            + " idle, round-trip, uneven, freeze and crash.")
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
        System.exit(new CommandLine(new BenchmarkMain())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    /** In the order in which they run: an idle node has run nothing yet, and the faults come last. */
    private static Map<String, Benchmark> benchmarks(BenchmarkLength length) {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("cold", new ColdStartBenchmark(length));
        all.put("history", new HistoryCostBenchmark(length));
        all.put("courtesy", new CourtesyBenchmark(length));
        all.put("max-flow", new MaxFlowBenchmark(length));
        all.put("map", new ThroughputBenchmark(ThroughputBenchmark.Kind.MAP, length));
        all.put("futures", new ThroughputBenchmark(ThroughputBenchmark.Kind.FUTURES, length));
        all.put("scaling", new ScalingBenchmark(length));
        all.put("durable", new ThroughputBenchmark(ThroughputBenchmark.Kind.DURABLE, length));
        all.put("data", new DataBenchmark(length));
        all.put("idle", new IdleNodeBenchmark(length));
        all.put("round-trip", new RoundTripBenchmark(length));
        all.put("uneven", new UnevenBagBenchmark(length));
        all.put("freeze", new NodeFailureBenchmark(NodeFailureBenchmark.Kind.FREEZE, length));
        all.put("crash", new NodeFailureBenchmark(NodeFailureBenchmark.Kind.CRASH, length));
        return all;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Benchmark> benchmarks = benchmarks(quick ? BenchmarkLength.QUICK : BenchmarkLength.FULL);
        for (String name : names) {
            if (!benchmarks.containsKey(name)) {
                System.err.println(
                        "There is no workload \"" + name + "\". There are: " + String.join(", ", benchmarks.keySet()));
                return CommandLine.ExitCode.USAGE;
            }
        }
        if (!names.isEmpty()) {
            benchmarks.keySet().retainAll(names);
        }
        Path logs = Files.createTempDirectory(ProcessCommands.TARGET, "logs-");
        out.printf(
                "Java %s, %d cores. A figure is a median, with its range in brackets.%s%n%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                quick ? " This is a quick run: the figures mean nothing." : "");
        for (ClusterLayout layout : ClusterLayout.values()) {
            Map<String, Benchmark> sharing = new LinkedHashMap<>(benchmarks);
            sharing.values().removeIf(benchmark -> benchmark.layout() != layout);
            run(sharing, layout, logs);
        }
        note("done; the processes' logs are in " + logs);
        return failed ? 1 : 0;
    }

    /** Runs benchmarks that share their processes, and prints each report once its last system has run. */
    private void run(Map<String, Benchmark> benchmarks, ClusterLayout layout, Path logs)
            throws IOException, InterruptedException {
        for (SystemUnderTest system : SystemUnderTest.values()) {
            try (BenchmarkCluster cluster =
                    new BenchmarkCluster(system, layout, new ProcessCommands(jvmOptions), logs)) {
                for (Map.Entry<String, Benchmark> entry : benchmarks.entrySet()) {
                    Benchmark benchmark = entry.getValue();
                    List<SystemUnderTest> chosen = benchmark.systems().stream()
                            .filter(each -> products.contains(each.product))
                            .toList();
                    if (chosen.contains(system)) {
                        measure(entry.getKey(), benchmark, cluster);
                        if (system == chosen.get(chosen.size() - 1)) {
                            out.println(benchmark.report());
                        }
                    }
                }
            }
        }
    }

    private void measure(String name, Benchmark benchmark, BenchmarkCluster cluster)
            throws IOException, InterruptedException {
        note(name + ": " + cluster.system);
        try {
            benchmark.measure(cluster);
        } catch (IOException | RuntimeException e) {
            failed = true;
            out.printf("**`%s` failed for %s:** %s%n%n", name, cluster.system, e);
            cluster.reset();
        }
    }

    private void note(String text) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        System.err.printf("[%d:%02d] %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), text);
    }
}
