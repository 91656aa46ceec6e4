package org.ciranda.cli.jobs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.JobInfo;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.HistoryOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.cli.output.Terminal;
import org.ciranda.history.History;
import org.ciranda.history.HistoryException;
import org.ciranda.history.YieldSummary;
import org.ciranda.tables.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Show a job's state, why it waits, and its latest pauses and moves.")
public final class StatusCommand extends Subcommand {
    private static final int YIELDS = 20;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("EEE HH:mm:ss", Locale.ENGLISH).withZone(ZoneId.systemDefault());

    record Report(@JsonUnwrapped JobListing row, List<YieldSummary> yields) {}

    @Mixin
    private JobParameter job = new JobParameter();

    @Mixin
    private GridOptions grid = new GridOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    protected void run() throws IOException {
        String id = job.id();
        Report report = grid.exists(home())
                ? live(id)
                : recorded(id).orElseThrow(() -> CommandException.badInput("The history has no job " + id));
        if (json) {
            Terminal.printJson(report);
            return;
        }
        JobListing row = report.row;
        print("job", row.job());
        print("name", row.name());
        print("state", row.state());
        print(row.state().equals("running") ? "waits" : "cause", row.note());
        print("tasks", row.tasks() + ", of which " + row.done() + " done and " + row.failed() + " failed");
        print("started", row.started());
        print("policy", row.policy());
        print("keeper", row.keeper().isEmpty() ? "" : ShortForms.id(row.keeper()));
        print("holders", row.holders().stream().map(ShortForms::id).collect(Collectors.joining(" ")));
        if (!report.yields.isEmpty()) {
            Terminal.print("");
            TextTable yields = new TextTable("when", "task", "node", "was", "because");
            for (YieldSummary each : report.yields) {
                yields.add(
                        TIME.format(Instant.ofEpochMilli(each.time() / 1_000)),
                        each.task(),
                        ShortForms.id(each.node()),
                        each.action(),
                        each.reason());
            }
            Terminal.print(yields);
        }
    }

    private Report live(String id) throws IOException {
        try (Grid client = grid.builder(home()).connect()) {
            JobInfo info = client.status(id);
            return new Report(
                    JobListing.of(info),
                    info.keeper().isPresent()
                            ? client.yields(id).stream().map(YieldSummary::of).toList()
                            : recordedYields(id));
        } catch (GridException e) {
            Report recorded = recorded(id).orElseThrow(() -> e);
            Terminal.note(e.getMessage() + ". This is what the history last heard.");
            return recorded;
        }
    }

    private Optional<Report> recorded(String id) throws IOException {
        if (!history.exists(home())) {
            return Optional.empty();
        }
        History past = history.openToRead(home(), cleanup);
        return past.job(id).map(job -> new Report(JobListing.of(job), past.yields(id, YIELDS)));
    }

    /** The grid has answered, so a database that does not is no reason to fail. */
    private List<YieldSummary> recordedYields(String id) throws IOException {
        try {
            return recorded(id).map(Report::yields).orElse(List.of());
        } catch (HistoryException e) {
            Terminal.note("Pauses and moves are not shown: " + e.getMessage());
            return List.of();
        }
    }

    private static void print(String label, String value) {
        if (!value.isEmpty()) {
            Terminal.print("%-8s %s".formatted(label, value));
        }
    }
}
