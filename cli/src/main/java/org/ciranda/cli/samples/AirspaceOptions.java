package org.ciranda.cli.samples;

import static org.ciranda.samples.airtraffic.Assumptions.DEFAULT;

import java.util.Optional;
import java.util.stream.Collectors;
import org.ciranda.cli.output.Terminal;
import org.ciranda.samples.airtraffic.Assumptions;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import picocli.CommandLine.Option;

/** The size of an air-traffic job, and its {@link Assumptions}. */
public final class AirspaceOptions {
    private static final String IS = " Default: ${DEFAULT-VALUE}.";
    private static final int CODES_SHOWN = 10;

    @Option(names = "--tasks", paramLabel = "N", description = "Tasks: three for each hub and window." + IS)
    public int tasks = 90;

    @Option(names = "--sector-size", paramLabel = "DEGREES", description = "The side of a sector." + IS)
    private int sectorSize = DEFAULT.sectorDegrees();

    @Option(names = "--sector-entries", paramLabel = "N", description = "Entries into a sector an hour." + IS)
    private int sectorEntries = DEFAULT.sectorEntriesPerHour();

    @Option(names = "--landings", paramLabel = "N", description = "Landings at a hub an hour." + IS)
    private int landings = DEFAULT.landingsPerHour();

    @Option(names = "--speed", paramLabel = "KMH", description = "Every flight's speed." + IS)
    private int speed = DEFAULT.speedKmh();

    @Option(names = "--window", paramLabel = "MINUTES", description = "A window's length." + IS)
    private int window = DEFAULT.windowMinutes();

    @Option(names = "--ground-wait", paramLabel = "MINUTES", description = "The longest wait on the ground." + IS)
    private int groundWait = DEFAULT.groundWaitMinutes();

    @Option(names = "--detour", paramLabel = "MINUTES", description = "The longest detour." + IS)
    private int detour = DEFAULT.detourMinutes();

    /** Also tells the user what became of the file's rows. */
    public AirTrafficPresenter.Input plan(FlightFile file) {
        Planner planner = new Planner(
                file.flights(),
                new Assumptions(sectorSize, sectorEntries, landings, speed, window, groundWait, detour));
        Optional<String> shortfall = planner.shortfall(tasks);
        Terminal.note("Flights: " + file.read() + " read, " + file.used() + " used");
        file.skipped().forEach((reason, rows) -> Terminal.note("  skipped " + rows + ": " + reason));
        if (!file.unknownAirports().isEmpty()) {
            Terminal.note("  --airports could add "
                    + file.unknownAirports().stream().limit(CODES_SHOWN).collect(Collectors.joining(", "))
                    + (file.unknownAirports().size() > CODES_SHOWN ? " and more" : ""));
        }
        shortfall.ifPresent(line -> Terminal.note("Note: " + line));
        return new AirTrafficPresenter.Input(file, planner);
    }
}
