/** Starts each system's processes, gives them the same work, and prints what it took. */
@NullMarked
package org.ciranda.benchmarks;

import org.jspecify.annotations.NullMarked;
