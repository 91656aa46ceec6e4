package org.ciranda.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "prune", description = "Delete old jobs from the history.")
final class PruneCommand extends Subcommand {
    @Option(
            names = "--older-than",
            paramLabel = "DAYS",
            required = true,
            description = "Delete the jobs that ended more than this many days ago.")
    private int days;

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    void run() throws IOException {
        if (days < 0) {
            throw Exit.badInput("--older-than cannot be negative");
        }
        int pruned =
                history.exists(home()) ? history.openToRead(home(), cleanup).prune(Duration.ofDays(days)) : 0;
        if (json) {
            Terminal.printJson(Map.of("pruned", pruned));
        } else {
            Terminal.print("Jobs deleted from the history: " + pruned);
        }
    }
}
