package org.ciranda.cli.samples;

import java.io.IOException;
import java.nio.file.Path;
import org.ciranda.cli.submit.SubmitCommand;
import org.ciranda.samples.airtraffic.Airports;
import org.ciranda.samples.airtraffic.FlightFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "air-traffic",
        description = "Find how many of your flights the airspace can take, and its bottlenecks.")
public final class AirTrafficCommand extends SubmitCommand {
    @Option(
            names = "--flights",
            paramLabel = "FILE",
            required = true,
            description = "A table of departure, origin and destination, or a file from ANAC or the BTS.")
    private Path flights = Path.of("");

    @Option(names = "--airports", paramLabel = "FILE", description = "Airports to add to the bundled ones.")
    private @Nullable Path airports;

    @Mixin
    private AirspaceOptions airspace = new AirspaceOptions();

    @Override
    protected void run() throws IOException {
        Airports known =
                airports == null ? Airports.bundled() : Airports.bundled().with(airports);
        AirTrafficPresenter.Input input = airspace.plan(FlightFile.load(flights, known));
        runJob("air-traffic", job -> input.planner().start(job, airspace.tasks), new AirTrafficPresenter(input));
    }
}
