/** The {@code tcp} transport. */
@NullMarked
package org.ciranda.comm.tcp;

import org.jspecify.annotations.NullMarked;
