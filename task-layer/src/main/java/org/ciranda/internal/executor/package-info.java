/** Runs jobs' attempts on a node: queues, slots, steals, and reports to the keeper. */
@NullMarked
package org.ciranda.internal.executor;

import org.jspecify.annotations.NullMarked;
