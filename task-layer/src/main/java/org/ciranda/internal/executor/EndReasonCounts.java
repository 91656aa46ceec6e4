package org.ciranda.internal.executor;

import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.Map;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.JobId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts how a node's attempts end, and logs those that give no result. */
final class EndReasonCounts {
    private static final Logger LOG = LoggerFactory.getLogger(EndReasonCounts.class);

    private final long[] counts = new long[EndReason.values().length];

    @SuppressWarnings("EnumOrdinal") // This runs for every task.
    void add(JobId job, AttemptId attemptId, AttemptResult attemptResult) {
        counts[attemptResult.endReason().ordinal()]++;
        if (attemptResult.endReason() != EndReason.RESULT) {
            LOG.debug(
                    "Task {} of job {} ended as {}: {}",
                    attemptId.task(),
                    job,
                    attemptResult.endReason(),
                    attemptResult.error());
        }
    }

    @SuppressWarnings("EnumOrdinal")
    Map<EndReason, Long> counts() {
        return Maps.toMap(EnumSet.allOf(EndReason.class), endReason -> counts[endReason.ordinal()]);
    }
}
