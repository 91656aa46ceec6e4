/** A node's disk, and the way to use it without blocking the loop. */
@NullMarked
package org.ciranda.internal.storage;

import org.jspecify.annotations.NullMarked;
