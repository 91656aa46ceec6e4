/**
 * What a keeper does about values: it has blobs copied to the holders, holds tasks back until their refs are ready, and for a graph
 * takes in spawned tasks, computes lost values again, and frees the rest. Start at {@code JobData}.
 */
@NullMarked
package org.ciranda.internal.keeper.data;

import org.jspecify.annotations.NullMarked;
