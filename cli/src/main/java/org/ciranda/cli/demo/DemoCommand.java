package org.ciranda.cli.demo;

import com.google.common.base.Joiner;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Job;
import org.ciranda.JobBuilder;
import org.ciranda.Progress;
import org.ciranda.Site;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.HistoryOptions;
import org.ciranda.cli.common.SiteLookup;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.monitor.MonitorWindow;
import org.ciranda.cli.monitor.SiteStatusRecorder;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.cli.output.Terminal;
import org.ciranda.cli.samples.AirTrafficPresenter;
import org.ciranda.cli.samples.AirspaceOptions;
import org.ciranda.cli.samples.PlanRun;
import org.ciranda.cli.samples.TrafficInput;
import org.ciranda.cli.sites.NewGridOptions;
import org.ciranda.cli.submit.CancelOnExit;
import org.ciranda.cli.submit.EndedJob;
import org.ciranda.cli.submit.OutputOptions;
import org.ciranda.history.History;
import org.ciranda.monitor.Monitor;
import org.ciranda.samples.airtraffic.Airports;
import org.ciranda.samples.airtraffic.Answer;
import org.ciranda.samples.airtraffic.BundledFlightDay;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import org.ciranda.tables.TextTable;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policies;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Start node processes on this machine, and run a real day of flights on them.")
public final class DemoCommand extends Subcommand {
    private static final int MOST_NODES = 32;

    /** What the demo does once its nodes are up. */
    private interface Work {
        void run(Grid client, SiteStatusRecorder siteStatus) throws IOException, InterruptedException;
    }

    /** One policy's line in a comparison. */
    record PolicyRun(String policy, String job, double seconds, long stolen, List<Progress.Share> nodes) {}

    record SaboteurVerdict(String site, boolean caught) {
        String describe() {
            return site
                    + (caught
                            ? " was caught forging results, and is blacklisted"
                            : " was not caught: none of its results was checked before the job ended");
        }
    }

    @Option(names = "--nodes", paramLabel = "N", description = "Node processes. Default: ${DEFAULT-VALUE}.")
    private int nodes = 4;

    @Option(names = "--saboteurs", paramLabel = "N", description = "Add guest sites of one node that forge results.")
    private int saboteurs;

    @Option(names = "--day", paramLabel = "DAY", description = "quiet or busy. Default: ${DEFAULT-VALUE}.")
    private BundledFlightDay day = BundledFlightDay.BUSY;

    @Option(
            names = "--policy",
            paramLabel = "NAME",
            split = ",(?![^,:]*=)", // Not before a parameter.
            splitSynopsisLabel = ",",
            defaultValue = JobBuilder.DEFAULT_ALLOCATION,
            description = "The allocation policy, or several to compare. Default: ${DEFAULT-VALUE}.")
    private List<String> policies = new ArrayList<>();

    @Option(names = "--monitor", description = "Watch in the monitor, which stays open.")
    private boolean monitor;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private AirspaceOptions airspace = new AirspaceOptions();

    @Mixin
    private NewGridOptions newGrid = new NewGridOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    protected void run() throws IOException, InterruptedException {
        checkOptions();
        DemoGrid grid = cleanup.add(new DemoGrid());
        grid.start(nodes, saboteurs, newGrid);
        // SQLite unpacks a library, which would stay behind if this process were killed. Windows could not delete it
        // while it is loaded, so there it goes to the usual place, where SQLite deletes it the next time.
        if (File.separatorChar == '/') {
            System.setProperty("org.sqlite.tmpdir", grid.home().toString());
        }
        History opened = history.openForJob(home(), cleanup);
        Optional<Monitor> window = monitor ? Optional.of(MonitorWindow.open(opened)) : Optional.empty();
        TrafficInput input = airspace.input(FlightFile.bundled(day), Airports.bundled());
        Work work = airspace.isPlan() ? preparePlan(input) : prepareScenarios(input);

        Grid client = cleanup.add(grid.connect(opened));
        SiteStatusRecorder siteStatus = cleanup.add(new SiteStatusRecorder(client, opened));
        window.ifPresent(open -> {
            MonitorWindow.connect(open, client);
            client.watch(Set.of());
        });
        Terminal.note("The nodes are up, as the processes " + Joiner.on(' ').join(grid.processIds()));
        try {
            work.run(client, siteStatus);
        } catch (GridException e) {
            throw grid.alive() == 0 ? CommandException.failed("Every node has been killed") : e;
        }
        window.ifPresent(Monitor::disconnect);
        siteStatus.close();
        client.close();
        grid.close();
        window.map(Monitor::closed).filter(closed -> !closed.isDone()).ifPresent(closed -> {
            Terminal.note("The demo ends when you close the monitor");
            closed.join();
        });
    }

    private Work preparePlan(TrafficInput input) throws IOException {
        var plan = new PlanRun(input, output, cleanup);
        String policy = policies.get(0);
        return (client, siteStatus) -> plan.run(
                client,
                client.job(PlanRun.JOB_NAME).allocation(policy),
                ": " + PlanRun.JOB_NAME + ", under " + policy,
                json);
    }

    private Work prepareScenarios(TrafficInput input) throws IOException {
        Planner planner = airspace.planner(input);
        var presenter = new AirTrafficPresenter(new AirTrafficPresenter.Input(input.file(), planner));
        output.prepare(presenter);
        return (client, siteStatus) -> {
            List<PolicyRun> runs = new ArrayList<>();
            EndedJob<Answer> last = policies.size() == 1
                    ? solve(client, planner, "demo", policies.get(0))
                    : compare(client, planner, presenter, runs);
            List<Site> sites =
                    SiteLookup.await(client, all -> all.stream().noneMatch(site -> site.status() == Site.Status.GUEST));
            siteStatus.record(sites);
            report(last, runs, sites, presenter);
        };
    }

    private void checkOptions() {
        if (nodes < 1 || nodes > MOST_NODES) {
            throw CommandException.badInput("--nodes must be from 1 to " + MOST_NODES + ", not " + nodes);
        }
        if (saboteurs < 0 || saboteurs > MOST_NODES - nodes) {
            throw CommandException.badInput("--saboteurs must be from 0 to %d beside %d nodes, not %d"
                    .formatted(MOST_NODES - nodes, nodes, saboteurs));
        }
        if (policies.isEmpty()) {
            throw CommandException.badInput("--policy names no policy");
        }
        if (airspace.isPlan() && (policies.size() > 1 || saboteurs > 0)) {
            throw CommandException.badInput("--plan takes one --policy, and no --saboteurs");
        }
        Policies known = new Policies(List.of());
        policies.forEach(policy -> known.named(AllocationPolicy.class, policy));
    }

    private EndedJob<Answer> solve(Grid client, Planner planner, String name, String policy) {
        JobBuilder builder = client.job(name).allocation(policy);
        Job<Answer> job = saboteurs == 0
                ? planner.start(builder, airspace.tasks())
                : Saboteur.start(planner, builder, airspace.tasks());
        cleanup.add(new CancelOnExit(client, job));
        Terminal.note("Started job %s: %s, under %s".formatted(job.id(), name, policy));
        return EndedJob.await(job, cleanup);
    }

    /** Adds a run for each policy, and gives the last one's job. */
    private EndedJob<Answer> compare(
            Grid client, Planner planner, AirTrafficPresenter presenter, List<PolicyRun> runs) {
        // Or the first policy would pay for shipping and compiling the code.
        EndedJob<Answer> warmUp = solve(client, planner, "warm-up", JobBuilder.DEFAULT_ALLOCATION);
        warmUp.requireSuccess();
        presenter.check(warmUp.results());
        EndedJob<Answer> last = warmUp;
        for (String policy : policies) {
            last = solve(client, planner, "demo", policy);
            last.requireSuccess();
            if (!last.results().equals(warmUp.results())) {
                throw CommandException.failed("The answers under " + policy + " differ from those of the warm-up");
            }
            runs.add(new PolicyRun(
                    policy,
                    last.job(),
                    last.seconds(),
                    last.stolen(),
                    last.progress().nodes()));
        }
        return last;
    }

    private void report(EndedJob<Answer> last, List<PolicyRun> runs, List<Site> sites, AirTrafficPresenter presenter)
            throws IOException {
        presenter.check(last.results());
        List<SaboteurVerdict> verdicts = sites.stream()
                .filter(site -> site.status() != Site.Status.OWN)
                .map(site -> new SaboteurVerdict(site.name(), site.status() == Site.Status.BLACKLISTED))
                .toList();
        if (json) {
            Map<String, Object> result = last.json(presenter);
            result.putAll(runs.isEmpty() ? Map.of() : Map.of("policies", runs));
            result.putAll(verdicts.isEmpty() ? Map.of() : Map.of("saboteurs", verdicts));
            Terminal.printJson(result);
        } else {
            last.print(presenter);
            if (!runs.isEmpty()) {
                print(runs);
            }
            verdicts.forEach(verdict -> Terminal.print(verdict.describe()));
        }
        output.save(last, presenter);
        last.requireSuccess();
    }

    private static void print(List<PolicyRun> runs) {
        Terminal.print("");
        Terminal.print("Every policy gave the same flows.");
        TextTable table = new TextTable("policy", "seconds", "stolen", "job");
        runs.forEach(run -> table.add(run.policy, ShortForms.twoDecimals(run.seconds), run.stolen, run.job));
        Terminal.print(table);
    }
}
