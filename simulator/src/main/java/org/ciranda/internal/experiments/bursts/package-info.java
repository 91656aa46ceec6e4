/** The experiment {@code bursts}, which compares the courtesy policies. */
@NullMarked
package org.ciranda.internal.experiments.bursts;

import org.jspecify.annotations.NullMarked;
