/** The loop that owns a node's state, and the messages and requests that nodes exchange on it. */
@NullMarked
package org.ciranda.comm;

import org.jspecify.annotations.NullMarked;
