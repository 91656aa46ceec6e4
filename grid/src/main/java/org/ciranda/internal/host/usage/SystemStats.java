package org.ciranda.internal.host.usage;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import oshi.hardware.CentralProcessor.TickType;
import oshi.hardware.GlobalMemory;
import oshi.util.PlatformEnum;

/** The operating system's statistics. All times are in ticks, whose length depends on the system. */
interface SystemStats {
    /** Since the machine started, over all its processors. */
    record Ticks(long busy, long all) {
        /** Time that a hypervisor took is left out of both, since nothing on this machine could have used it. */
        static Ticks of(long[] byType) {
            long all = Arrays.stream(byType).sum() - byType[TickType.STEAL.getIndex()];
            return new Ticks(all - byType[TickType.IDLE.getIndex()] - byType[TickType.IOWAIT.getIndex()], all);
        }
    }

    /**
     * One reading of a process.
     *
     * @param session its session leader's id, or 0 if that is not known
     * @param started distinguishes it from an earlier process with the same id
     * @param ticks its processor time; see {@link #countsEndedChildren}
     */
    record Reading(int parent, int session, long started, String name, long ticks, long bytes) {}

    static SystemStats current() {
        return PlatformEnum.getCurrentPlatform() == PlatformEnum.LINUX
                ? new LinuxSystemStats()
                : new NativeSystemStats();
    }

    Ticks ticks();

    GlobalMemory memory();

    /** The ids of all processes, the lowest first. */
    Set<Integer> processes() throws IOException;

    /** Empty if the process has ended, or is hidden from this user. */
    Optional<Reading> read(int process);

    List<String> arguments(int process);

    /** Whether a process's ticks include those of its children that have ended. */
    boolean countsEndedChildren();
}
