/** Runs users' code away from the loop, in threads or in worker processes. */
@NullMarked
package org.ciranda.internal.worker;

import org.jspecify.annotations.NullMarked;
