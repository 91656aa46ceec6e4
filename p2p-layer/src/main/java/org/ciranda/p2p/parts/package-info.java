/** What every overlay needs, whatever its shape. Used on the loop alone. */
@NullMarked
package org.ciranda.p2p.parts;

import org.jspecify.annotations.NullMarked;
