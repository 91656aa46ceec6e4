package org.ciranda.sim.experiments;

import static java.util.Objects.requireNonNull;
import static org.ciranda.sim.experiments.Figures.duration;
import static org.ciranda.sim.experiments.Figures.seconds;

import com.google.common.collect.Maps;
import com.google.common.math.StatsAccumulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.ciranda.comm.Id;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.SimTask;
import org.ciranda.sim.experiments.Community.SiteClass;

/** One run of a {@link Community}: every machine is a node of one slot, and every site is a guest to the others. */
final class Exchange {
    /**
     * @param scale of a site's machines, and so of its jobs' tasks
     * @param jobs of each site
     */
    record Size(int sites, double scale, int jobs) {}

    /** What a class of sites gave and got. Work is in seconds on a machine of power 10. */
    static final class Trade {
        private final StatsAccumulator responses = new StatsAccumulator();
        private double consumed;
        private double donated;

        /** The tasks that other sites finished for it. */
        double consumed() {
            return consumed;
        }

        /** All that it did for other sites, pre-empted or not. */
        double donated() {
            return donated;
        }

        /** A job's mean, in the published units. */
        double response() {
            return responses.mean() / UNIT;
        }
    }

    private record Site(String name, Trade trade, List<SimNode> nodes, Set<Id> ids) {}

    /** Seconds in one published unit of time. The usual task takes 40 units, which are four of a keeper's beats. */
    private static final double UNIT = 0.025;

    /** The power of a machine of speed 1. */
    private static final double POWER = 10;

    private final Community community;
    private final Size size;
    private final SimGrid grid;
    private final Map<SiteClass, Trade> trades;
    private final List<Site> sites = new ArrayList<>();
    private final Map<SimJob, Site> open = new LinkedHashMap<>();

    Exchange(Community community, Size size, String accounting, long seed) {
        this.community = community;
        this.size = size;
        this.grid = new SimGrid(seed).policies(() -> List.of(new Perfect(1)));
        this.trades = Maps.toMap(community.classes(), each -> new Trade());
        for (int i = 0; i < size.sites; i++) {
            admit("site " + i, community.classes().get(i % community.classes().size()), accounting);
        }
    }

    /**
     * Work counts for as long as jobs arrive. After that the sites that were served first idle or work for the others,
     * until each has done what it asked for, whatever the accounting.
     */
    Map<SiteClass, Trade> run() {
        grid.settled(grid.nodes().size()).run(Duration.ofSeconds(3));
        sites.forEach(this::scheduleJobs);
        Duration gap = duration(Community.GAP.mean() * UNIT);
        for (int i = 0; i < size.jobs; i++) {
            grid.run(gap);
            for (SimJob job : open.keySet().stream().filter(SimJob::isOver).toList()) {
                Site owner = requireNonNull(open.remove(job));
                countWork(job, owner);
                countResponse(job, owner);
            }
        }
        open.forEach(this::countWork);
        // A site's last job can be up to one gap late.
        grid.run(gap);
        open.forEach(this::countResponse);
        return trades;
    }

    private void admit(String name, SiteClass siteClass, String accounting) {
        Site site = new Site(name, requireNonNull(trades.get(siteClass)), new ArrayList<>(), new HashSet<>());
        for (double power : siteClass.power().spread((int) Math.round(siteClass.machines() * size.scale))) {
            double speed = power / POWER;
            SimNode node = grid.node("n" + grid.nodes().size())
                    .site(name)
                    .speed(speed)
                    .sharing(accounting.equals(Perfect.NAME) ? Perfect.at(speed) : "favors:" + accounting);
            site.nodes.add(node);
            site.ids.add(node.id());
        }
        sites.add(site);
    }

    private void scheduleJobs(Site site) {
        Random random =
                new Random(grid.simulation().random("jobs of " + site.name).nextLong());
        List<Double> gaps = Community.GAP.draw(size.jobs, random);
        double time = -random.nextDouble() * gaps.get(0);
        for (double gap : gaps) {
            time += gap;
            grid.simulation().after(duration(time * UNIT), () -> submit(site, random));
        }
    }

    private void submit(Site site, Random random) {
        double power = POWER * site.nodes.stream().mapToDouble(SimNode::speed).sum();
        List<Double> costs = community.cost().draw((int) Math.round(power), random);
        List<SimTask> tasks = IntStream.range(0, costs.size())
                .mapToObj(index -> new SimTask(index, duration(costs.get(index) / POWER * UNIT)))
                .toList();
        open.put(grid.job(tasks).verification("first").withEstimates().submit(site.nodes.get(0)), site);
    }

    private void countWork(SimJob job, Site owner) {
        for (Site provider : sites) {
            provider.trade.donated += provider.equals(owner) ? 0 : seconds(job.workAt(provider.name));
        }
        job.handed().forEach((task, outcome) -> {
            if (!owner.ids.contains(outcome.outcome().node().orElseThrow())) {
                owner.trade.consumed += job.tasks().get(task.intValue()).micros() / 1e6;
            }
        });
    }

    private void countResponse(SimJob job, Site owner) {
        owner.trade.responses.add(seconds(job.await().verify().makespan()));
    }
}
