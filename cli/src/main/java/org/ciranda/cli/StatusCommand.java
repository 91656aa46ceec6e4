package org.ciranda.cli;

import java.io.IOException;
import java.util.Optional;
import java.util.stream.Collectors;
import org.ciranda.Grid;
import org.ciranda.GridException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Show a job's state, and why it waits.")
final class StatusCommand extends Subcommand {
    @Mixin
    private JobParameter job = new JobParameter();

    @Mixin
    private GridOptions grid = new GridOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    void run() throws IOException {
        String id = job.id();
        JobRow row = grid.exists(home())
                ? live(id)
                : recorded(id).orElseThrow(() -> Exit.badInput("The history has no job " + id));
        if (json) {
            Terminal.printJson(row);
            return;
        }
        print("job", row.job());
        print("name", row.name());
        print("state", row.state());
        print(row.state().equals("running") ? "waits" : "cause", row.note());
        print("tasks", row.tasks() + ", of which " + row.done() + " done and " + row.failed() + " failed");
        print("started", row.started());
        print("policy", row.policy());
        print("keeper", row.keeper().isEmpty() ? "" : Table.brief(row.keeper()));
        print("holders", row.holders().stream().map(Table::brief).collect(Collectors.joining(" ")));
    }

    private JobRow live(String id) throws IOException {
        try (Grid client = grid.builder(home()).connect()) {
            return JobRow.of(client.status(id));
        } catch (GridException e) {
            JobRow recorded = recorded(id).orElseThrow(() -> e);
            Terminal.note(e.getMessage() + ". This is what the history last heard.");
            return recorded;
        }
    }

    private Optional<JobRow> recorded(String id) throws IOException {
        return history.exists(home())
                ? history.openToRead(home(), cleanup).job(id).map(JobRow::of)
                : Optional.empty();
    }

    private static void print(String label, String value) {
        if (!value.isEmpty()) {
            Terminal.print("%-8s %s".formatted(label, value));
        }
    }
}
