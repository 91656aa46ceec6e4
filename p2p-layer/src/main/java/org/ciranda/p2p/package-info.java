/** What the task layer may ask of an overlay, whichever it is. */
@NullMarked
package org.ciranda.p2p;

import org.jspecify.annotations.NullMarked;
