/** How many of a hub's flights the airspace can take, as max-flow tasks. Start at {@link Planner}. */
@NullMarked
package org.ciranda.samples.airtraffic;

import org.jspecify.annotations.NullMarked;
