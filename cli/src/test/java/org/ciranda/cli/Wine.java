package org.ciranda.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A Windows machine, as far as Wine imitates one, with a Windows JDK. Its network namespace has only loopback. Its addresses are not
 * random ({@code setarch -R}): Debian's Wine reserves none, so now and then a heap would lie on a page that Windows has at a fixed place.
 */
final class Wine implements AutoCloseable {
    private static final String JDK_PROPERTY = "ciranda.windowsJdk";

    /**
     * Under Wine, each of the JVM's own allocations is two calls to Wine's server. Most are made to compile methods and to verify
     * classes, and the other tests verify the same classes.
     */
    private static final String QUICK_START =
            "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=15 -XX:+UseSerialGC -XX:ActiveProcessorCount=2"
                    + " -XX:-PrintWarnings -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    /** The shell stays, to keep the namespace. */
    private static final String BOOT = """
            ip link set lo up && wineserver -p && wine winecfg -v win10 && echo booted && exec cat
            """;

    final Shell shell = Shell.withoutJvmOptions();
    private final Path prefix = Files.createDirectory(shell.folder.resolveSibling("wine"));

    /** A call to Wine's server costs much less if it wakes no other processor. */
    private final String processor = lastProcessor();

    private final Child namespace;
    private int scripts;

    private Wine(Path jdk) throws Exception {
        shell.environment.putAll(Map.of(
                "WINEPREFIX",
                prefix.toString(),
                "WINEDEBUG",
                "-all",
                // Wine would offer to download the first two, and the last writes menus into the user's home.
                "WINEDLLOVERRIDES",
                "mscoree,mshtml,winemenubuilder.exe=",
                "HOME",
                prefix.toString(),
                "LC_ALL",
                "C.UTF-8",
                "JAVA_HOME",
                path(jdk),
                "JAVA_OPTS",
                QUICK_START + " -Dciranda.powerSupplies=none",
                "JAVA_TOOL_OPTIONS",
                QUICK_START,
                "CIRANDA",
                path(Shell.CHECKOUT.resolve("cli/target/bin/ciranda.cmd")),
                "CIRANDA_HOME",
                path(shell.home)));
        namespace = shell.start("taskset", "-c", processor, "unshare", "-rn", "setarch", "-R", "sh", "-c", BOOT);
        try {
            namespace.await("booted");
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    /** Skips the test if there is no Windows JDK. */
    static Wine boot() throws Exception {
        String jdk = System.getProperty(JDK_PROPERTY, "");
        assumeTrue(!jdk.isEmpty(), "needs Wine, and a Windows JDK in -D" + JDK_PROPERTY + ", as .ci/run gives it");
        return new Wine(Path.of(jdk));
    }

    static String path(Path file) {
        return "Z:" + file.toAbsolutePath().toString().replace('/', '\\');
    }

    /** Starts the launcher with what a user would type after it, and does not wait. */
    Child ciranda(String arguments) throws IOException {
        return ciranda(shell.home, arguments);
    }

    Child ciranda(Path home, String arguments) throws IOException {
        String script = ++scripts + ".cmd";
        shell.write(script, "@echo off\r\nset CIRANDA_HOME=" + path(home) + "\r\n\"%CIRANDA%\" " + arguments + "\r\n");
        // Through a shell's escapes, as this JVM may know only ASCII itself.
        return inside("sh", "-c", "TOKYO=$(printf '\\346\\235\\261\\344\\272\\254') exec wine cmd /c $0", script);
    }

    /** The names in the Windows user's temporary folder. */
    Stream<String> temporaryFiles() throws IOException {
        try (Stream<Path> files = Files.walk(prefix.resolve("drive_c/users"))) {
            return files
                    .filter(file -> file.getParent().endsWith("Temp"))
                    .map(file -> file.getFileName().toString())
                    .toList()
                    .stream();
        }
    }

    Path systemProgram(String name) {
        return prefix.resolve("drive_c/windows/system32").resolve(name);
    }

    @Override
    public void close() throws IOException {
        try (shell) {
            inside("sh", "-c", "wineserver -k; wineserver -w")
                    .process()
                    .onExit()
                    .join();
        }
    }

    private Child inside(Object... command) throws IOException {
        Stream<Object> enter = Stream.of(
                "-c",
                processor,
                "nsenter",
                "-t",
                namespace.process().pid(),
                "-U",
                "-n",
                "--preserve-credentials",
                "setarch",
                "-R");
        return shell.start("taskset", Stream.concat(enter, Stream.of(command)).toArray());
    }

    private static String lastProcessor() throws IOException {
        return Files.readString(Path.of("/proc/self/status"))
                .replaceFirst("(?s).*Cpus_allowed_list:[^\\n]*?(\\d+)\\n.*", "$1");
    }
}
