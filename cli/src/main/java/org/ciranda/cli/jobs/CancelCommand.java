package org.ciranda.cli.jobs;

import java.io.IOException;
import org.ciranda.Grid;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "cancel", description = "Stop a job. The results that it has can still be attached to.")
public final class CancelCommand extends Subcommand {
    @Mixin
    private JobParameter job = new JobParameter();

    @Mixin
    private GridOptions grid = new GridOptions();

    @Override
    protected void run() throws IOException {
        String id = job.id();
        Grid client = cleanup.add(grid.builder(home()).connect());
        client.cancel(id);
        JobListing row = JobListing.of(client.status(id));
        if (json) {
            Terminal.printJson(row);
        } else {
            Terminal.print(
                    "Job %s is %s, with %d of %d tasks done".formatted(id, row.state(), row.done(), row.tasks()));
        }
    }
}
