package org.ciranda.task.queue;

import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.Map;
import org.ciranda.task.Claim;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.JobId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts how a node's attempts end, and logs those that give no result. */
final class Endings {
    private static final Logger LOG = LoggerFactory.getLogger(Endings.class);

    private final long[] counts = new long[Ending.values().length];

    @SuppressWarnings("EnumOrdinal") // This runs for every task.
    void add(JobId job, Claim claim, Finish finish) {
        counts[finish.ending().ordinal()]++;
        if (finish.ending() != Ending.RESULT) {
            LOG.debug("Task {} of job {} ended as {}: {}", claim.task(), job, finish.ending(), finish.error());
        }
    }

    @SuppressWarnings("EnumOrdinal")
    Map<Ending, Long> counts() {
        return Maps.toMap(EnumSet.allOf(Ending.class), ending -> counts[ending.ordinal()]);
    }
}
