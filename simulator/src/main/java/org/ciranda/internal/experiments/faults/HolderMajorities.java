package org.ciranda.internal.experiments.faults;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;

/** Knows which disks may be lost: the promise holds only while a majority of each job's holders keep theirs. */
final class HolderMajorities {
    private final SimGrid grid;
    private final List<CheckedWork> checkedJobs;
    private final Map<JobId, Set<Id>> everHeld = new HashMap<>();
    private final Map<JobId, Integer> fewest = new HashMap<>();
    private final Set<JobId> withCode = new HashSet<>();
    private final Set<Id> lost = new HashSet<>();

    HolderMajorities(SimGrid grid, List<CheckedWork> checkedJobs) {
        this.grid = grid;
        this.checkedJobs = checkedJobs;
    }

    /** Called before every fault, so that no list of holders goes down with a node unseen. */
    void observe() {
        // A job's code is on only two holders at first.
        checkedJobs.stream()
                .flatMap(work -> work.specs().stream())
                .filter(job -> !job.code().blobs().isEmpty())
                .forEach(job -> withCode.add(job.id()));
        for (JobId job : durable()) {
            Set<Id> held = everHeld.computeIfAbsent(job, unused -> new HashSet<>());
            for (SimNode node : grid.nodes()) {
                List<Peer> holders = node.holdersOf(job);
                holders.forEach(holder -> held.add(holder.id()));
                if (!holders.isEmpty()) {
                    fewest.merge(job, holders.size(), Math::min);
                }
                // One that is being recruited is as good as a holder.
                if (node.disk().size("jobs/" + job + ".log") > 0) {
                    held.add(node.id());
                }
            }
        }
    }

    boolean isHolder(SimNode node) {
        return everHeld.values().stream().anyMatch(held -> held.contains(node.id()));
    }

    boolean canSpare(SimNode node) {
        return durable().stream().allMatch(job -> {
            long gone = everHeld.getOrDefault(job, Set.of()).stream()
                    .filter(id -> lost.contains(id) || id.equals(node.id()))
                    .count();
            return 2 * gone < fewest.getOrDefault(job, 0) && (gone < 2 || !withCode.contains(job));
        });
    }

    void lose(SimNode node) {
        lost.add(node.id());
    }

    private List<JobId> durable() {
        return checkedJobs.stream()
                .flatMap(work -> work.specs().stream())
                .filter(JobSpec::durable)
                .map(JobSpec::id)
                .toList();
    }
}
