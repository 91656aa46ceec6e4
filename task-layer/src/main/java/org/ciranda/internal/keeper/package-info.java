/** The keeper: the node that holds a job's state, places its tasks and accepts their results. */
@NullMarked
package org.ciranda.internal.keeper;

import org.jspecify.annotations.NullMarked;
