package org.ciranda.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.benchmarks.member.MeasuredProcess;
import org.ciranda.benchmarks.member.ProcessConfig;
import org.ciranda.benchmarks.member.SleepJob;
import org.ciranda.benchmarks.member.SystemUnderTest.Product;

/** The command lines of the measured processes. */
final class ProcessCommands {
    private static final Path ROOT = Path.of(requireNonNull(System.getProperty("ciranda.root"), "use benchmarks/run"));
    static final Path TARGET = ROOT.resolve("benchmarks/target");

    /**
     * With a common pool of one thread, as on two cores, {@code CompletableFuture} starts a thread for each callback.
     */
    private static final List<String> COMMON_OPTIONS = List.of(
            "-Xmx1g",
            "-XX:-UsePerfData",
            "-Djava.net.preferIPv4Stack=true",
            "-Djava.util.concurrent.ForkJoinPool.common.parallelism="
                    + Math.max(2, Runtime.getRuntime().availableProcessors() - 1));

    /** The JDK's internal packages that Hazelcast and Ignite need opened. */
    private static final List<String> PEER_OPTIONS = Stream.of(
                    "java.base/java.io",
                    "java.base/java.lang",
                    "java.base/java.lang.invoke",
                    "java.base/java.nio",
                    "java.base/java.time",
                    "java.base/java.util",
                    "java.base/java.util.concurrent",
                    "java.base/java.util.concurrent.atomic",
                    "java.base/java.util.concurrent.locks",
                    "java.base/jdk.internal.access",
                    "java.base/jdk.internal.misc",
                    "java.base/jdk.internal.ref",
                    "java.base/sun.nio.ch",
                    "java.management/com.sun.jmx.mbeanserver",
                    "java.management/sun.management",
                    "jdk.management/com.sun.management.internal")
            .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
            .toList();

    private final List<String> cirandaOptions;

    ProcessCommands(List<String> cirandaOptions) {
        this.cirandaOptions = cirandaOptions;
    }

    ProcessBuilder measuredProcess(ProcessConfig process, int slowness) {
        Product product = process.system().product;
        List<String> line = new ArrayList<>();
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(COMMON_OPTIONS);
        line.addAll(product == Product.CIRANDA ? cirandaOptions : PEER_OPTIONS);
        line.add("-D" + SleepJob.SLOWNESS + "=" + slowness);
        line.addAll(List.of("-cp", TARGET.resolve("benchmarks.jar") + File.pathSeparator + jars(product)));
        line.add(MeasuredProcess.class.getName());
        line.addAll(process.toArguments());
        return new ProcessBuilder(line);
    }

    ProcessBuilder node(ProcessConfig process) {
        ProcessBuilder node = ciranda("node", process, "--listen", process.address(), "--slots", "" + process.slots());
        if (!process.isFirst()) {
            node.command().addAll(List.of("--invite", process.invite().toString(), "--peer", process.seedAddress()));
        }
        node.environment().put("JAVA_OPTS", String.join(" ", COMMON_OPTIONS) + " " + String.join(" ", cirandaOptions));
        return node;
    }

    static ProcessBuilder ciranda(String command, ProcessConfig process, String... options) {
        List<String> line = new ArrayList<>(List.of(ROOT.resolve("ciranda").toString(), command));
        line.addAll(List.of("--json", "--home", process.home().toString()));
        line.addAll(List.of(options));
        return new ProcessBuilder(line);
    }

    private static String jars(Product product) {
        return switch (product) {
            case CIRANDA -> requireNonNull(System.getProperty("ciranda.library"));
            case HAZELCAST -> TARGET + "/lib/hazelcast/*";
            case IGNITE -> TARGET + "/lib/ignite/*";
        };
    }
}
