package org.ciranda.cli.jobs;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.HistoryOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "prune", description = "Delete old jobs from the history.")
public final class PruneCommand extends Subcommand {
    @Option(
            names = "--older-than",
            paramLabel = "DAYS",
            required = true,
            description = "Delete the jobs that ended more than this many days ago.")
    private int days;

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    protected void run() throws IOException {
        if (days < 0) {
            throw CommandException.badInput("--older-than cannot be negative");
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
