package org.ciranda.cli.simulate;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.ciranda.admin.UsageMeter;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.ciranda.sim.UsageTrace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "record", description = "Record what this machine's programs use, for \"simulate bursts --trace\".")
public final class RecordCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The trace to write, which must be new. It names the programs.")
    private Path file = Path.of("");

    @Option(names = "--seconds", paramLabel = "N", description = "How long to record. Default: until Ctrl-C.")
    private int seconds = UsageTrace.MOST_SECONDS;

    @Override
    protected void run() throws IOException, InterruptedException {
        checkArgument(
                seconds >= 1 && seconds <= UsageTrace.MOST_SECONDS,
                "--seconds must be from 1 to %s, which is a week",
                UsageTrace.MOST_SECONDS);
        try (OutputStream trace = Files.newOutputStream(file, CREATE_NEW)) {
            write(UsageTrace.heading(UsageTrace.Origin.RECORDED), trace);
            Terminal.note("Recording to " + file + ". Ctrl-C stops, and keeps what is there.");
            follow(new UsageMeter(), trace);
        }
        if (json) {
            Terminal.printJson(Map.of("trace", file.toString(), "seconds", seconds));
        } else {
            Terminal.print("Recorded " + seconds + " s. Replay it with: ciranda simulate bursts --trace " + file);
        }
    }

    private void follow(UsageMeter meter, OutputStream trace) throws IOException, InterruptedException {
        long start = System.nanoTime();
        for (long second = 0; second < seconds; ) {
            NANOSECONDS.sleep(start + SECONDS.toNanos(second + 1) - System.nanoTime());
            second = Math.min(seconds, Math.max(second + 1, NANOSECONDS.toSeconds(System.nanoTime() - start)));
            write(UsageTrace.line(second, meter.sample()), trace);
        }
    }

    /** In one piece, so that the file is whole however the command ends. */
    private static void write(String line, OutputStream trace) throws IOException {
        trace.write((line + "\n").getBytes(UTF_8));
    }
}
