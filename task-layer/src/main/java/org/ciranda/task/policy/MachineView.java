package org.ciranda.task.policy;

import java.util.List;

/** What a node says about its machine. Nothing checks it. */
public interface MachineView {
    int slots();

    /** The release of its Java, such as 17. */
    int java();

    /** {@code linux}, {@code macos} or {@code windows}. */
    String os();

    /** The bytes that one task may take. */
    long memory();

    List<String> labels();

    /** Whether the node is meant to stay, as {@code ciranda node} is and a program's embedded node is not. */
    boolean steady();

    HardwareView hardware();

    /** Figures by which to rank nodes. One that was not stated is 0. */
    interface HardwareView {
        int megahertz();

        /** The bytes that were free when the node started. */
        long disk();

        /** What its network carries in a second. */
        int megabits();
    }
}
