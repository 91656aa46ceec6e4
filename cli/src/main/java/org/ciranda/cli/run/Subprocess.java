package org.ciranda.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.cli.run.Result.Ending;

/** One start of a command, to its end and that of all that it forked. */
final class Subprocess {
    private static final int CANNOT_START = 127;
    private static final long TICK_MILLIS = 50;

    /** How long the output may stay open after the command has ended, as it does while {@code tee} catches up. */
    private static final Duration OUTPUT_TIMEOUT = Duration.ofSeconds(1);

    /** Java encodes arguments in one of these, depending on its version, and puts {@code ?} for what they lack. */
    private static final boolean PASSES_ANY_TEXT = OperatingSystem.WINDOWS
            || (Charset.defaultCharset().equals(UTF_8) && "UTF-8".equals(System.getProperty("sun.jnu.encoding")));

    /** Turns each argument's octal escapes into bytes. The arguments are only ever data to it. */
    private static final String UNESCAPE =
            "for word do word=$(printf '%b.' \"$word\"); set -- \"$@\" \"${word%.}\"; shift; done; exec \"$@\"";

    private final ScratchFolder scratch;
    private final StreamCapture stdout;
    private final StreamCapture stderr;
    private boolean leftProcesses;

    Subprocess(ScratchFolder scratch) {
        this.scratch = scratch;
        this.stdout = new StreamCapture(scratch.spill(Bundle.STDOUT));
        this.stderr = new StreamCapture(scratch.spill(Bundle.STDERR));
    }

    Ending run(List<String> command, Environment environment, Duration timeout)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(line(command, environment));
        environment.applyTo(builder.environment());
        Process process;
        try {
            process = scratch.start(builder);
        } catch (IOException e) {
            String cause =
                    String.valueOf(Throwables.getRootCause(e).getMessage()).replaceFirst("^error=\\d+, ", "");
            return new Ending(CANNOT_START, command.get(0) + " cannot be started: " + cause);
        }
        try {
            process.getOutputStream().close();
            stdout.start(process.getInputStream());
            stderr.start(process.getErrorStream());
            boolean ended = await(process, timeout);
            if (!ended || !stdout.endsWithin(OUTPUT_TIMEOUT) || !stderr.endsWithin(OUTPUT_TIMEOUT)) {
                leftProcesses = kill(process);
            }
            stdout.await();
            stderr.await();
            return ended ? Ending.exited(process.exitValue()) : Ending.failed("timed out");
        } catch (IOException | InterruptedException e) {
            kill(process);
            throw e;
        }
    }

    List<Bundle.Part> printed() {
        return List.of(
                new Bundle.Part(Bundle.STDOUT, false, stdout.bytes()),
                new Bundle.Part(Bundle.STDERR, false, stderr.bytes()));
    }

    boolean leftProcesses() {
        return leftProcesses;
    }

    /** It counts ticks, so that the time for which the node pauses its worker is not held against the command. */
    private static boolean await(Process process, Duration timeout) throws InterruptedException {
        if (timeout.isZero()) {
            process.waitFor();
        }
        for (long left = timeout.toMillis(); left > 0 && process.isAlive(); left -= TICK_MILLIS) {
            process.waitFor(Math.min(left, TICK_MILLIS), MILLISECONDS);
        }
        return !process.isAlive();
    }

    /** Returns whether any process had outlived its parent. */
    private boolean kill(Process process) throws IOException {
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
        return scratch.killProcesses();
    }

    private static List<String> line(List<String> command, Environment environment) {
        List<String> line = new ArrayList<>(command);
        boolean garbled = !PASSES_ANY_TEXT
                && !Stream.concat(command.stream(), environment.variables().values().stream())
                        .allMatch(CharMatcher.ascii()::matchesAllOf);
        if (garbled) {
            environment.variables().forEach((name, value) -> line.add(0, name + "=" + value));
            line.replaceAll(Subprocess::escape);
            line.addAll(0, List.of("/bin/sh", "-c", UNESCAPE, "sh", "env"));
        } else if (environment.variables().containsKey("PATH") && !OperatingSystem.WINDOWS) {
            // Java would look for the program on its own PATH.
            line.add(0, "env");
        }
        return line;
    }

    private static String escape(String word) {
        StringBuilder escaped = new StringBuilder();
        for (byte each : word.getBytes(UTF_8)) {
            escaped.append(each < 0 || each == '\\' ? "\\0" + Integer.toOctalString(each & 0xFF) : (char) each);
        }
        return escaped.toString();
    }
}
