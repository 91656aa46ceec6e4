/** Running users' code, away from the loop. */
@NullMarked
package org.ciranda.internal.worker;

import org.jspecify.annotations.NullMarked;
