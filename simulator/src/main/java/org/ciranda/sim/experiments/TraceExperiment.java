package org.ciranda.sim.experiments;

import java.util.List;
import org.ciranda.sim.UsageTrace;

/** An experiment that can replay the user's own recordings, which {@code ciranda simulate --trace} names. */
public interface TraceExperiment extends Experiment {
    /** Returns this experiment with the given traces in place of its own. */
    Experiment withTraces(List<UsageTrace> traces);
}
