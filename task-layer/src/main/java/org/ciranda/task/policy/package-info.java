/**
 * The four families of policy. Policies decide and the task layer acts: a policy runs on the node's loop, does no I/O,
 * and takes time and randomness only from what it is handed, so that it runs unchanged in the simulator.
 */
@NullMarked
package org.ciranda.task.policy;

import org.jspecify.annotations.NullMarked;
