/** The interface that an overlay implements, and arithmetic on the ring. */
@NullMarked
package org.ciranda.p2p;

import org.jspecify.annotations.NullMarked;
