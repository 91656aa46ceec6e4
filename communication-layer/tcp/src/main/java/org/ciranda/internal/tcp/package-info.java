/** The {@code tcp} transport. */
@NullMarked
package org.ciranda.internal.tcp;

import org.jspecify.annotations.NullMarked;
