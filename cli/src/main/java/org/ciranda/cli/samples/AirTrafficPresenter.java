package org.ciranda.cli.samples;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.ciranda.cli.output.Terminal;
import org.ciranda.cli.submit.Presenter;
import org.ciranda.samples.airtraffic.Answer;
import org.ciranda.samples.airtraffic.Bottleneck;
import org.ciranda.samples.airtraffic.CongestionReport;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import org.ciranda.samples.airtraffic.SectorLoadMap;
import org.ciranda.tables.TextTable;
import org.jspecify.annotations.Nullable;

/**
 * Shows the answers of an air-traffic job.
 *
 * @param input null for {@code attach}, which has the answers but not the flights, and so draws no map
 */
public record AirTrafficPresenter(@Nullable Input input) implements Presenter<Answer> {
    private static final String CSV = "air-traffic.csv";
    private static final String MAP = "air-traffic.png";
    private static final int SCENARIOS_SHOWN = 10;

    public record Input(FlightFile file, Planner planner) {
        TrafficInput traffic() {
            return new TrafficInput(file, planner.model());
        }
    }

    record Row(String hub, String window, String algorithm, int demand, int flow, List<String> bottlenecks) {}

    @Override
    public Row row(Answer answer) {
        return new Row(
                answer.hub(),
                answer.window(),
                answer.algorithm().toString(),
                answer.demand(),
                answer.flow(),
                answer.bottlenecks().stream().map(Bottleneck::toString).toList());
    }

    @Override
    public void check(List<Answer> answers) {
        var unused = CongestionReport.of(answers);
    }

    @Override
    public Map<String, Object> extras() {
        return input == null ? Map.of() : input.traffic().json();
    }

    @Override
    public void print(List<Answer> answers) {
        CongestionReport report = CongestionReport.of(answers);
        Terminal.print("Flights that the airspace cannot take: %d of %d, in %d scenarios. The most congested:"
                .formatted(report.unmet(), report.demand(), report.ranking().size()));
        Terminal.print("");
        TextTable table = new TextTable("hub", "window", "demand", "flow", "bottleneck");
        report.ranking().stream()
                .limit(SCENARIOS_SHOWN)
                .forEach(a -> table.add(a.hub(), a.window(), a.demand(), a.flow(), a.describeBottlenecks(1)));
        Terminal.print(table);
        if (input != null) {
            input.traffic().printAssumptions();
        } else {
            Terminal.print("");
            Terminal.print("These depend on the assumptions of the command that started the job.");
        }
    }

    @Override
    public List<String> files() {
        return input == null ? List.of(CSV) : List.of(CSV, MAP, TrafficInput.ASSUMPTIONS_FILE);
    }

    @Override
    public void save(List<Answer> answers, Path folder) throws IOException {
        CongestionReport report = CongestionReport.of(answers);
        report.writeCsv(folder.resolve(CSV));
        if (input != null) {
            input.traffic().startSaving(folder);
            SectorLoadMap.writePng(input.planner, report, folder.resolve(MAP));
        }
    }
}
