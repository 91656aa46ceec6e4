/** A graph job's tasks and values as its log describes them, and which of them are still needed. */
@NullMarked
package org.ciranda.internal.graph;

import org.jspecify.annotations.NullMarked;
