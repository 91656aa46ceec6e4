package org.ciranda.internal.protocol;

import org.ciranda.task.policy.MachineView;

/**
 * What a machine is said to have, for policies that rank nodes. Nothing checks it, and 0 means not stated.
 *
 * @param disk bytes that were free when the node started
 * @param megabits that its network carries in a second
 */
public record Hardware(int megahertz, long disk, int megabits) implements MachineView.HardwareView {
    public static final Hardware UNSTATED = new Hardware(0, 0, 0);
}
