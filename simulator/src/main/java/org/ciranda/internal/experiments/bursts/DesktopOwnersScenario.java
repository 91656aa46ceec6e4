package org.ciranda.internal.experiments.bursts;

import static org.ciranda.internal.experiments.ExperimentMath.duration;
import static org.ciranda.internal.experiments.ExperimentMath.seconds;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Bytes;
import org.ciranda.event.Event;
import org.ciranda.internal.protocol.JobSettings;
import org.ciranda.sim.Owner;
import org.ciranda.sim.Rivalry;
import org.ciranda.sim.SimClient;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimTask;
import org.ciranda.sim.UsageTrace;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;

/**
 * Desktops whose owners come and go, and jobs of long tasks, one after another. There are twice as many nodes as tasks,
 * so that a task can usually move.
 *
 * @param checkpoint the seconds of work between two checkpoints
 * @param trained whether the nodes have already watched such an owner for half a day, on a different trace
 */
record DesktopOwnersScenario(OwnerLoad load, int checkpoint, String courtesy, boolean trained) {
    static final int TASK_SECONDS = 600;
    static final Duration TIMEOUT = Duration.ofHours(2);

    private static final int NODES = 12;
    private static final int JOBS = 3;
    private static final Duration MOVE_TIME = Duration.ofSeconds(2);
    private static final int GENERATED_SECONDS = 12 * 3600;

    /** Gives each owner a trace of load. */
    record OwnerLoad(String name, Function<RandomGenerator, UsageTrace> traces) {
        /** One program takes the whole processor, and then none of it, for exponential times of these means. */
        static OwnerLoad generated(int burst, int gap) {
            String name = "generated, %s s / %s s".formatted(burst, gap);
            return new OwnerLoad(name, random -> {
                List<Sample> samples = new ArrayList<>();
                while (samples.size() < GENERATED_SECONDS) {
                    samples.addAll(constantLoad(0, gap * random.nextExponential()));
                    samples.addAll(constantLoad(1, burst * random.nextExponential()));
                }
                return new UsageTrace(name, UsageTrace.Origin.GENERATED, samples);
            });
        }

        static OwnerLoad replayed(List<UsageTrace> traces) {
            boolean recorded = traces.stream().allMatch(trace -> trace.origin() == UsageTrace.Origin.RECORDED);
            UsageTrace.Origin origin = recorded ? UsageTrace.Origin.RECORDED : UsageTrace.Origin.GENERATED;
            UsageTrace all = new UsageTrace(
                    "traces",
                    origin,
                    traces.stream().flatMap(trace -> trace.samples().stream()).toList());
            return new OwnerLoad(origin + " traces", random -> all);
        }

        /** Replays a trace in a loop, from a random point. */
        private Owner owner(RandomGenerator random) {
            List<Sample> samples = traces.apply(random).samples();
            int start = random.nextInt(samples.size());
            return second ->
                    samples.get((int) ((start + second) % samples.size())).programs();
        }

        private static List<Sample> constantLoad(double cpu, double seconds) {
            List<Program> programs = List.of(new Program("program", new Share(cpu, 0)));
            return Collections.nCopies(
                    (int) Math.round(seconds), new Sample(Duration.ofSeconds(1), programs, Share.NONE));
        }
    }

    /**
     * @param seconds the mean time of a job
     * @param ended whether each job ended within {@link #TIMEOUT}. If not, the other figures cover the time until then
     * @param moves the mean for a task
     * @param pauses the mean for a task
     * @param contested see {@link Rivalry#contested}
     */
    record CourtesyResult(double seconds, boolean ended, double moves, double pauses, double contested) {}

    CourtesyResult run(long seed) {
        SimGrid grid = new SimGrid(seed).recordEvents();
        if (trained) {
            UsageTrace past = load.traces.apply(grid.simulation().random("the past"));
            Bytes learned = BurstForecasts.learn(Bytes.EMPTY, past, new Share(JobSettings.DEFAULT_CPU, 0));
            grid.policies(() -> List.of(BurstForecasts.policyWith(learned)));
        }
        for (int i = 0; i < NODES; i++) {
            Owner owner = load.owner(grid.simulation().random("owner " + i));
            grid.node("n" + i).courtesy(courtesy).startup(MOVE_TIME).owner(owner);
        }
        Rivalry rivalry = new Rivalry(grid.settled(NODES));
        SimClient client = grid.client("laptop");
        List<SimTask> tasks = SimTask.bag(NODES / 2, duration(TASK_SECONDS)).stream()
                .map(task -> task.checkpointing(duration(checkpoint)))
                .toList();
        double seconds = 0;
        boolean ended = true;
        int jobs = 0;
        for (; jobs < JOBS && ended; jobs++) {
            // ws makes no copies, which would hide what a pause or a move costs.
            SimJob job = grid.job(tasks).allocation("ws").submit(client);
            ended = grid.simulation().runUntil(job::isOver, TIMEOUT);
            seconds += seconds(ended ? job.verify().makespan() : TIMEOUT);
        }
        return new CourtesyResult(
                seconds / jobs,
                ended,
                count(grid, Event.Yielded.Action.MOVED) / (jobs * tasks.size()),
                count(grid, Event.Yielded.Action.PAUSED) / (jobs * tasks.size()),
                rivalry.contested());
    }

    private static double count(SimGrid grid, Event.Yielded.Action action) {
        return (double) grid.nodes().stream()
                .flatMap(node -> node.events().stream())
                .filter(event -> event instanceof Event.Yielded yielded && yielded.action() == action)
                .count();
    }
}
