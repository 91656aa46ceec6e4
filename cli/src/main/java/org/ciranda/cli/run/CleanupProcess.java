package org.ciranda.cli.run;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A shell that deletes a folder and kills the commands that were started in it, even if this JVM is killed. It finds
 * them by a mark in their environment, which remains after their parent has gone. Only Linux can search for that.
 */
final class CleanupProcess {
    static final String MARK = "CIRANDA_ATTEMPT";

    private static final boolean SUPPORTED = OperatingSystem.LINUX;

    /** Several rounds, as a process may fork while the others are killed. It succeeds if it found any. */
    private static final String KILL_MARKED = """
            kill_marked() {
              for round in 1 2 3 4 5 6 7 8; do
                found=$(grep -lF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3)
                [ -n "$found" ] || break
                kill -s KILL $found
              done
              [ $round -gt 1 ]
            }
            """;

    /** Its input closes when this program ends, however it ends. */
    private static final String WATCH = """
            trap '' HUP INT TERM
            read -r line
            kill_marked "$1"
            chmod -R u+rwx "$2"
            rm -rf "$2"
            kill_marked "$1"
            """;

    private final Optional<Process> watcher;

    /** @param marks how the marks of the processes begin */
    CleanupProcess(Path folder, String marks) throws IOException {
        watcher = SUPPORTED ? Optional.of(shell(WATCH, marks, folder.toString())) : Optional.empty();
    }

    /** Kills the processes whose marks begin so, and returns whether there were any. */
    static boolean kill(String marks) throws IOException {
        return SUPPORTED
                && shell("kill_marked \"$1\"", marks, "").onExit().join().exitValue() == 0;
    }

    /** Cleans up now, and waits until that is done. */
    void runNow() throws IOException {
        if (watcher.isPresent()) {
            watcher.get().getOutputStream().close();
            watcher.get().onExit().join();
        }
    }

    /** In a session of its own, and with the name that a node spares when it kills a worker's processes. */
    private static Process shell(String script, String marks, String folder) throws IOException {
        return new ProcessBuilder(
                        "setsid", "sh", "-c", KILL_MARKED + script, "ciranda-guard", MARK + "=" + marks, folder)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }
}
