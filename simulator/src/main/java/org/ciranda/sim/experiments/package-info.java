/** The experiments of {@code ciranda simulate}, and the tables, charts and checks that they are made of. */
@NullMarked
package org.ciranda.sim.experiments;

import org.jspecify.annotations.NullMarked;
