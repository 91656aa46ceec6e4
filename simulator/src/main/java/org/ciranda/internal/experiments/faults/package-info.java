/** Draws a grid, jobs and faults from a seed; breaks things, heals them, and then demands every promise. */
@NullMarked
package org.ciranda.internal.experiments.faults;

import org.jspecify.annotations.NullMarked;
