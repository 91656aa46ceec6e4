/** Assembles a node or a client, real or simulated, and keeps its home's files. */
@NullMarked
package org.ciranda.internal.node;

import org.jspecify.annotations.NullMarked;
