/** Running users' code, away from the loop. */
@NullMarked
package org.ciranda.task.run;

import org.jspecify.annotations.NullMarked;
