package org.ciranda.internal.keeper;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.EndReason;

/** Recent results from trusted nodes, to test guests with. A site never gets the same one twice, which would give it away. */
final class SpotChecks {
    private static final int MOST = 256;
    private static final long MOST_BYTES = 16 << 20;

    private record Known(Votes.Cast cast, Set<Id> seenBy) {
        long weight() {
            return cast.attemptResult().weight()
                    + requireNonNull(cast.lease().task.input).size();
        }
    }

    private final List<Known> known = new ArrayList<>();
    private long bytes;

    void remember(Votes.Cast cast) {
        TaskRecord task = cast.lease().task;
        if (task.input != null && cast.attemptResult().endReason() == EndReason.RESULT) {
            Known added = new Known(
                    cast,
                    task.leases.stream()
                            .map(lease -> lease.node.site())
                            .collect(Collectors.toCollection(HashSet::new)));
            known.add(added);
            bytes += added.weight();
            while (known.size() > MOST || (bytes > MOST_BYTES && known.size() > 1)) {
                bytes -= known.remove(0).weight();
            }
        }
    }

    /** A task of its own, outside the window, whose ballot has the known result already. */
    Optional<TaskRecord> draw(Id site, RandomGenerator random, Ballots ballots) {
        int start = known.isEmpty() ? 0 : random.nextInt(known.size());
        for (int i = 0; i < known.size(); i++) {
            Known each = known.get((start + i) % known.size());
            if (each.seenBy.add(site)) {
                TaskRecord check = new TaskRecord(each.cast.lease().task.index);
                check.input = each.cast.lease().task.input;
                check.spotCheck = true;
                check.votes = new Votes(check, ballots);
                check.votes.add(each.cast);
                return Optional.of(check);
            }
        }
        return Optional.empty();
    }
}
