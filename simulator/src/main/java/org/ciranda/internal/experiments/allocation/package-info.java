/** The experiments {@code allocation} and {@code ranking}, which compare the allocation policies. */
@NullMarked
package org.ciranda.internal.experiments.allocation;

import org.jspecify.annotations.NullMarked;
