/** Who is in the grid. */
@NullMarked
package org.ciranda.internal.membership;

import org.jspecify.annotations.NullMarked;
