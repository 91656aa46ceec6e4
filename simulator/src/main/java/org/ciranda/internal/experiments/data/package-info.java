/** How blobs move between simulated nodes. */
@NullMarked
package org.ciranda.internal.experiments.data;

import org.jspecify.annotations.NullMarked;
