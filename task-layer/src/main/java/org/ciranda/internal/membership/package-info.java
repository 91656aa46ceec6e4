/** Finds out which nodes are in the grid, and what each offers. */
@NullMarked
package org.ciranda.internal.membership;

import org.jspecify.annotations.NullMarked;
