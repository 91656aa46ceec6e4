/** Write or run an experiment of {@code ciranda simulate}. Start at {@link org.ciranda.sim.experiments.Experiment}. */
@NullMarked
package org.ciranda.sim.experiments;

import org.jspecify.annotations.NullMarked;
