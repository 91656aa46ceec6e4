/**
 * The simulator's kernel: virtual time, network, disks and machines around the node that ships. One thread and one heap
 * of events run everything, so a seed replays exactly. Start at {@link org.ciranda.sim.SimGrid}.
 */
@NullMarked
package org.ciranda.sim;

import org.jspecify.annotations.NullMarked;
