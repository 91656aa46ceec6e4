/**
 * The keeper: the node that tracks a job, places its tasks and accepts their results. Used on the loop alone.
 *
 * <p>Start at {@link org.ciranda.internal.keeper.Keeper}, which runs a job from its first entry to its last. A task's life
 * is the table in {@code TaskTransitions}, and {@code TaskLifecycle} carries it out. {@code LeaseProtocol} takes the nodes' word
 * for where attempts are, and {@code TaskPlacement} finds nodes for the tasks that need one.
 */
@NullMarked
package org.ciranda.internal.keeper;

import org.jspecify.annotations.NullMarked;
