/** Building blocks for an overlay of any shape. They are used on the loop alone. */
@NullMarked
package org.ciranda.p2p.parts;

import org.jspecify.annotations.NullMarked;
