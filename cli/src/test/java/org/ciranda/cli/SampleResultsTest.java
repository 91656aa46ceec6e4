package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.samples.airtraffic.Answer;
import org.ciranda.samples.airtraffic.Assumptions;
import org.ciranda.samples.airtraffic.BundledFlightDay;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import org.ciranda.samples.maxflow.FileFlow;
import org.junit.jupiter.api.Test;

/** Honest guests can run the samples only if their results pass the filter, and are then equal to ours. */
class SampleResultsTest {
    private final ValueCodec codec = new ValueCodec(getClass().getClassLoader(), List.of(), /* store= */ null);

    @Test
    void theSamplesResultsPassTheGuestFilterUnchanged() throws IOException {
        Planner planner = new Planner(
                FlightFile.bundled(BundledFlightDay.BUSY).flights(), new Assumptions(4, 5, 60, 720, 120, 30, 30));
        Answer answer = planner.solve(planner.questions(3).get(0));
        assertThat(answer.bottlenecks()).isNotEmpty();

        for (Object result : List.of(answer, new FileFlow("a.max", answer.algorithm(), 7))) {
            assertThat(codec.decodeGuests(
                            codec.encode(result, Limits.VALUE_BYTES),
                            result.getClass().getPackageName()))
                    .isEqualTo(result);
        }
    }
}
