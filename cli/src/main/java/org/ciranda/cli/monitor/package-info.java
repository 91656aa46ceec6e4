/** The {@code monitor} command, and what feeds its history from a live grid. */
@NullMarked
package org.ciranda.cli.monitor;

import org.jspecify.annotations.NullMarked;
