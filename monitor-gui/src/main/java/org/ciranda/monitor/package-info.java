/** A window on what a grid is doing and what it did. Start at {@link org.ciranda.monitor.Monitor}. */
@NullMarked
package org.ciranda.monitor;

import org.jspecify.annotations.NullMarked;
