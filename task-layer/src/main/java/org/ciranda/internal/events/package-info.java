/** Turns log entries into the events that listeners receive. */
@NullMarked
package org.ciranda.internal.events;

import org.jspecify.annotations.NullMarked;
