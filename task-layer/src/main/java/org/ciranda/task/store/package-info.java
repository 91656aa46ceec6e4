/** A node's disk, and the programs cached on it. */
@NullMarked
package org.ciranda.task.store;

import org.jspecify.annotations.NullMarked;
