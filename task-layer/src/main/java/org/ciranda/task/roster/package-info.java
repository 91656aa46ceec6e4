/** Who is in the grid. */
@NullMarked
package org.ciranda.task.roster;

import org.jspecify.annotations.NullMarked;
