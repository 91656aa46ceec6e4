package org.ciranda.samples.airtraffic;

import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.Job;
import org.ciranda.JobBuilder;
import org.ciranda.samples.BadInputException;
import org.ciranda.samples.maxflow.Algorithm;
import org.ciranda.samples.maxflow.MaxFlow;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tasks of an air-traffic job, and solves them. Thread-safe. Its tasks need only the JDK.
 *
 * <pre>{@code
 * var planner = new Planner(FlightFile.bundled(BundledFlightDay.BUSY).flights(), Assumptions.DEFAULT);
 * CongestionReport report = CongestionReport.of(planner.start(grid.job("air"), 90).await());
 * }</pre>
 */
public final class Planner implements Serializable {
    private static final long serialVersionUID = 1;

    private final Flights flights;
    private final Assumptions assumptions;
    /** This is larger than the flights, so it is not sent: each node computes it. */
    private transient @Nullable OnTimeTraffic traffic;

    public Planner(Flights flights, Assumptions assumptions) {
        this.flights = flights;
        this.assumptions = assumptions;
    }

    public Assumptions assumptions() {
        return assumptions;
    }

    /**
     * The inputs for a job of this many tasks: the busiest scenario with each algorithm, then the next busiest, and so
     * on. There are fewer if the flights run out of scenarios; see {@link #shortfall}.
     */
    public List<Question> questions(int tasks) {
        if (tasks < 1) {
            throw new BadInputException("the number of tasks must be at least 1, not " + tasks);
        }
        return scenariosBusiestFirst().stream()
                .flatMap(scenario -> Arrays.stream(Algorithm.values()).map(each -> new Question(scenario, each)))
                .limit(tasks)
                .toList();
    }

    /** A line for the user if the flights cannot fill a job of this many tasks. */
    public Optional<String> shortfall(int tasks) {
        int possible = questions(tasks).size();
        return possible == tasks
                ? Optional.empty()
                : Optional.of("these flights make only " + possible + " tasks, not " + tasks
                        + ": one for each hub, window and algorithm");
    }

    /** Starts a job of {@link #questions}. It ships this jar alone, and each node gets the flights once. */
    public Job<Answer> start(JobBuilder job, int tasks) {
        return job.code(Planner.class).map(questions(tasks), this::solve);
    }

    /** Builds and solves one scenario. The answer depends only on the flights, the assumptions and the question. */
    public Answer solve(Question question) {
        var airspace = new AirspaceNetwork(question.scenario(), traffic(), assumptions);
        MaxFlow flow = question.algorithm().solve(airspace.network());
        return new Answer(
                question.scenario(),
                question.algorithm(),
                airspace.demand(),
                Math.toIntExact(flow.value()),
                airspace.bottlenecks(flow));
    }

    synchronized OnTimeTraffic traffic() {
        if (traffic == null) {
            traffic = new OnTimeTraffic(flights, assumptions);
        }
        return traffic;
    }

    private List<Scenario> scenariosBusiestFirst() {
        OnTimeTraffic onTime = traffic();
        int steps = assumptions.windowMinutes() / Assumptions.STEP_MINUTES;
        var demand = new LinkedHashMap<Scenario, Integer>();
        for (int flight = 0; flight < flights.size(); flight++) {
            int firstStep = Math.floorDiv(onTime.landingStep(flight), steps) * steps;
            demand.merge(new Scenario(flights.destination(flight), firstStep, steps), 1, Integer::sum);
        }
        return demand.entrySet().stream()
                .sorted(Map.Entry.<Scenario, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry::getKey, Scenario.EARLIEST_FIRST))
                .map(Map.Entry::getKey)
                .toList();
    }
}
