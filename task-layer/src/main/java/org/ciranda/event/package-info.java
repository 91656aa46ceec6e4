/** What happens in a grid, as one stream that feeds listeners, the history and the simulator's checks. */
@NullMarked
package org.ciranda.event;

import org.jspecify.annotations.NullMarked;
