package org.ciranda.internal.worker;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.ciranda.internal.worker.code.WorkerClassPath;

/**
 * How to start a worker process: with the node's own Java and class path.
 *
 * @param main a class whose {@code main} method creates a {@link Worker} from its one argument
 * @param heap the size of the heap in bytes
 */
public record WorkerCommand(Class<?> main, long heap) {
    private static final long MIN_DEFAULT_HEAP = 256 << 20;

    /** The slots share half of the machine's memory. The other half is its owner's. */
    public static long defaultHeap(int slots) {
        return Math.max(MIN_DEFAULT_HEAP, machineMemory() / 2 / Math.max(1, slots)) >> 20 << 20;
    }

    public static long machineMemory() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    /** @param folder where to write the files that the process needs to start */
    List<String> commandLine(Path folder, Path scratch, Path socket) throws IOException {
        String classPath = WorkerClassPath.of(main.getClassLoader(), scratch).stream()
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        // A class path can be longer than a command line may be.
        Path arguments = Files.writeString(
                folder.resolve("arguments"),
                "-cp \"" + classPath.replace("\\", "\\\\").replace("\"", "\\\"") + "\"",
                Charset.forName(System.getProperty("native.encoding")));
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + (heap >> 10) + "k",
                "-XX:+ExitOnOutOfMemoryError",
                // A worker has one slot, so it should use one processor.
                "-XX:+UseSerialGC",
                // A killed JVM would leave this file behind.
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                // The node has already said so, if the program has no logger.
                "-Dslf4j.internal.verbosity=ERROR",
                "@" + arguments,
                main.getName(),
                socket.toString());
    }
}
