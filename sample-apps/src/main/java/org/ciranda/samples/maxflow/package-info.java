/** Maximum flows and minimum cuts by three algorithms, and a reader of DIMACS files. */
@NullMarked
package org.ciranda.samples.maxflow;

import org.jspecify.annotations.NullMarked;
