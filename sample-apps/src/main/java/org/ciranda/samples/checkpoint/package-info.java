/** A long task that saves its state, so that a crash costs only the work since then. */
@NullMarked
package org.ciranda.samples.checkpoint;

import org.jspecify.annotations.NullMarked;
