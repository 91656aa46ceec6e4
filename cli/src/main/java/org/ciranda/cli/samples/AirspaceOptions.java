package org.ciranda.cli.samples;

import static java.util.Objects.requireNonNullElse;
import static org.ciranda.samples.BadInputException.quote;
import static org.ciranda.samples.airtraffic.Assumptions.DEFAULT;
import static org.ciranda.samples.airtraffic.Assumptions.FOR_PLANS;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.output.Terminal;
import org.ciranda.samples.airtraffic.Airports;
import org.ciranda.samples.airtraffic.Assumptions;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import org.ciranda.samples.airtraffic.TrafficModel;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What an air-traffic job computes, and from which flights and {@link Assumptions}. */
public final class AirspaceOptions {
    private static final String IS = " Default: ${DEFAULT-VALUE}.";
    private static final int DEFAULT_TASKS = 90;
    private static final int CODES_SHOWN = 10;

    @Option(names = "--plan", description = "Give every flight a ground wait and a route that keep all capacities.")
    private boolean plan;

    @Option(
            names = "--tasks",
            paramLabel = "N",
            description = "Without --plan: tasks, three for each hub and window. Default: " + DEFAULT_TASKS + ".")
    private @Nullable Integer tasks;

    @Option(names = "--hub", paramLabel = "AIRPORT", split = ",", description = "Report on these hubs alone.")
    private List<String> hubs = new ArrayList<>();

    @Option(names = "--date", paramLabel = "YYYY-MM-DD", description = "Use only the flights that leave on this date.")
    private @Nullable String date;

    @Option(names = "--sector-size", paramLabel = "DEGREES", description = "The side of a sector." + IS)
    private int sectorSize = DEFAULT.sectorDegrees();

    @Mixin
    private RateOptions rates = new RateOptions();

    @Option(names = "--speed", paramLabel = "KMH", description = "Every flight's speed." + IS)
    private int speed = DEFAULT.speedKmh();

    @Option(
            names = "--window",
            paramLabel = "MINUTES",
            description = "Without --plan: a window's length. Default: 120.")
    private @Nullable Integer window;

    @Option(
            names = "--ground-wait",
            paramLabel = "MINUTES",
            description = "The longest wait on the ground. Default: 30, or 180 with --plan.")
    private @Nullable Integer groundWait;

    @Option(names = "--detour", paramLabel = "MINUTES", description = "The longest detour." + IS)
    private int detour = DEFAULT.detourMinutes();

    public boolean isPlan() {
        return plan;
    }

    public int tasks() {
        return requireNonNullElse(tasks, DEFAULT_TASKS);
    }

    /** Also tells the user what became of the file's rows. */
    public TrafficInput input(FlightFile file, Airports airports) {
        if (plan && (tasks != null || window != null)) {
            throw CommandException.badInput("--tasks and --window do not go with --plan, which takes the whole day");
        }
        Assumptions defaults = plan ? FOR_PLANS : DEFAULT;
        var model = new TrafficModel(
                file.flights(),
                new Assumptions(
                        sectorSize,
                        rates.ofEverySector(),
                        rates.ofEveryAirport(),
                        speed,
                        requireNonNullElse(window, defaults.windowMinutes()),
                        requireNonNullElse(groundWait, defaults.groundWaitMinutes()),
                        detour));
        FlightFile used = file;
        if (date != null) {
            used = file.on(parse(date));
            model = model.on(parse(date));
        }
        for (String hub : hubs) {
            model = model.withHub(airports.get(hub));
        }
        model = rates.withWhatIfs(model, airports);
        noteRows(used);
        return new TrafficInput(used, model);
    }

    /** Also tells the user if the flights cannot fill the job. */
    public Planner planner(TrafficInput input) {
        var planner = new Planner(input.model());
        planner.shortfall(tasks()).ifPresent(line -> Terminal.note("Note: " + line));
        return planner;
    }

    private static LocalDate parse(String date) {
        try {
            return LocalDate.parse(date.strip());
        } catch (DateTimeParseException e) {
            throw CommandException.badInput("--date takes a date such as 2001-06-29, not " + quote(date));
        }
    }

    private static void noteRows(FlightFile file) {
        Terminal.note("Flights: " + file.read() + " read, " + file.used() + " used");
        file.skipped().forEach((reason, rows) -> Terminal.note("  skipped " + rows + ": " + reason));
        if (!file.unknownAirports().isEmpty()) {
            Terminal.note("  --airports could add "
                    + file.unknownAirports().stream().limit(CODES_SHOWN).collect(Collectors.joining(", "))
                    + (file.unknownAirports().size() > CODES_SHOWN ? " and more" : ""));
        }
    }
}
