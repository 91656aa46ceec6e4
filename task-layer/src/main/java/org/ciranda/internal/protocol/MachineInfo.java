package org.ciranda.internal.protocol;

import java.util.List;
import java.util.Optional;
import org.ciranda.task.policy.MachineView;

/**
 * What a node declares about the machine that it runs on.
 *
 * @param memory bytes that one task may take
 * @param steady whether the node is meant to stay, as {@code ciranda node} is and a program's embedded node is not
 * @param serves the names of the sites whose tasks it runs, besides its own; absent for all
 */
public record MachineInfo(
        int slots,
        int java,
        String os,
        long memory,
        List<String> labels,
        boolean steady,
        Hardware hardware,
        Optional<List<String>> serves)
        implements MachineView {}
