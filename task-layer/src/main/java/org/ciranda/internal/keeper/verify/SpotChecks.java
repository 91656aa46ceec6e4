package org.ciranda.internal.keeper.verify;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.Envelope;

/** Recent results from trusted nodes, to test guests with. A site never gets the same one twice, which would give it away. */
final class SpotChecks {
    private static final int MAX_COUNT = 256;
    private static final long MAX_BYTES = 16 << 20;

    private record Known(ProvisionalResult result, Set<Id> seenBy) {
        long weight() {
            return result.result().weight()
                    + requireNonNull(result.task().input()).size();
        }
    }

    private final List<Known> known = new ArrayList<>();
    private long bytes;

    void remember(ProvisionalResult result) {
        Bytes input = result.task().input();
        // The blobs and refs that a task names are freed when it ends.
        if (input != null
                && !Envelope.isOne(input)
                && !Envelope.isOne(result.result().value())
                && result.result().endReason() == EndReason.RESULT) {
            Known added = new Known(
                    result,
                    result.task().attempts().stream()
                            .map(attempt -> attempt.node().info().site())
                            .collect(Collectors.toCollection(HashSet::new)));
            known.add(added);
            bytes += added.weight();
            while (known.size() > MAX_COUNT || (bytes > MAX_BYTES && known.size() > 1)) {
                bytes -= known.remove(0).weight();
            }
        }
    }

    Optional<ProvisionalResult> draw(Id site, RandomGenerator random) {
        int start = known.isEmpty() ? 0 : random.nextInt(known.size());
        for (int i = 0; i < known.size(); i++) {
            Known each = known.get((start + i) % known.size());
            if (each.seenBy.add(site)) {
                return Optional.of(each.result);
            }
        }
        return Optional.empty();
    }
}
