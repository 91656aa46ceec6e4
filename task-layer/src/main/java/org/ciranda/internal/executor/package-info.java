/** A node's part in other nodes' jobs, and its own: queues, slots, steals, and reports to the keeper. */
@NullMarked
package org.ciranda.internal.executor;

import org.jspecify.annotations.NullMarked;
