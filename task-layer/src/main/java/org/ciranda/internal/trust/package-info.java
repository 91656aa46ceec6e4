/** Sites: which the grid has admitted, and what one site's nodes know together about the others. */
@NullMarked
package org.ciranda.internal.trust;

import org.jspecify.annotations.NullMarked;
