package org.ciranda.cli.samples;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.ciranda.Grid;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.submit.SubmitCommand;
import org.ciranda.samples.airtraffic.Airports;
import org.ciranda.samples.airtraffic.DateOrder;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "air-traffic",
        description = "Balance a day of your flights with --plan, or count how many the airspace can take.")
public final class AirTrafficCommand extends SubmitCommand {
    @Option(
            names = "--flights",
            paramLabel = "FILE",
            required = true,
            description =
                    "A table of departure, origin and destination, or a file from ANAC or the BTS. It may be a .gz or .zip.")
    private Path flights = Path.of("");

    @Option(names = "--airports", paramLabel = "FILE", description = "Airports to add to the bundled ones.")
    private @Nullable Path airports;

    @Option(names = "--day-first", description = "Read 05/06/2001 as 5 June, if the file does not show the order.")
    private boolean dayFirst;

    @Option(names = "--month-first", description = "Read it as 6 May.")
    private boolean monthFirst;

    @Mixin
    private AirspaceOptions airspace = new AirspaceOptions();

    @Override
    protected void run() throws IOException, InterruptedException {
        if (dayFirst && monthFirst) {
            throw CommandException.badInput("Give --day-first or --month-first, not both");
        }
        if (airspace.isPlan() && isDetached()) {
            throw CommandException.badInput("--plan does not go with --detach");
        }
        Airports known =
                airports == null ? Airports.bundled() : Airports.bundled().with(airports);
        DateOrder order = dayFirst ? DateOrder.DAY_FIRST : monthFirst ? DateOrder.MONTH_FIRST : null;
        TrafficInput input = airspace.input(FlightFile.load(flights, known, order), known);
        if (airspace.isPlan()) {
            var plan = new PlanRun(input, output, cleanup);
            Grid grid = openGrid(UnaryOperator.identity());
            plan.run(
                    grid,
                    builder(grid, PlanRun.JOB_NAME, ""),
                    isAlone() ? " on this machine alone: there is no grid" : " on the grid",
                    json);
        } else {
            Planner planner = airspace.planner(input);
            runJob(
                    "air-traffic",
                    job -> planner.start(job, airspace.tasks()),
                    new AirTrafficPresenter(new AirTrafficPresenter.Input(input.file(), planner)));
        }
    }
}
