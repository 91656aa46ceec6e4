/**
 * The submitter's side of a job, which is the same on a node, on a client and in the simulator. It sees inputs and results
 * only as bytes, and never blocks: whoever has to wait is given a future. Start at {@link org.ciranda.internal.client.JobHandle}.
 */
@NullMarked
package org.ciranda.internal.client;

import org.jspecify.annotations.NullMarked;
