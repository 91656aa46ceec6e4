/**
 * A job's log: all that its keeper has decided, in order. Results, events and a new keeper's state are all read from it.
 * A transient job's is in memory, and a durable job's is {@linkplain org.ciranda.task.holder replicated}.
 */
@NullMarked
package org.ciranda.task.log;

import org.jspecify.annotations.NullMarked;
