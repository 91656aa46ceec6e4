package org.ciranda;

import java.util.List;
import org.ciranda.internal.protocol.MachineInfo;
import org.ciranda.internal.protocol.NodeInfo;

/**
 * A live node.
 *
 * @param id 40 hex digits: its place on the ring
 * @param memory the bytes that one task may take there
 */
public record Node(
        String id, String site, String address, int slots, int java, String os, long memory, List<String> labels) {
    static Node of(NodeInfo info) {
        MachineInfo machine = info.machine();
        return new Node(
                info.id().toString(),
                info.siteName(),
                info.peer().address(),
                machine.slots(),
                machine.java(),
                machine.os(),
                machine.memory(),
                List.copyOf(machine.labels()));
    }
}
