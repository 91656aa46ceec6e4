/** Where a node is assembled, for real or in the simulator. Not part of the public API. */
@NullMarked
package org.ciranda.internal.node;

import org.jspecify.annotations.NullMarked;
