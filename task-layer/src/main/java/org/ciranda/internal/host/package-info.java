/** How a node treats its machine's owner: what it sees of them, the limits that they set, and when it yields. */
@NullMarked
package org.ciranda.internal.host;

import org.jspecify.annotations.NullMarked;
