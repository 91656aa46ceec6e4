/** Ciranda's public API. Start at {@link org.ciranda.Grid}. */
@NullMarked
package org.ciranda;

import org.jspecify.annotations.NullMarked;
