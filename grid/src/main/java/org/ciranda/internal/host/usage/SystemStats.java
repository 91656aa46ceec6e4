package org.ciranda.internal.host.usage;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import oshi.hardware.CentralProcessor.TickType;
import oshi.hardware.GlobalMemory;
import oshi.util.PlatformEnum;

/** What the operating system tells. All times are in one unit, the tick, which is the machine's to choose. */
interface SystemStats {
    /** Since the machine started, over all its processors. */
    record Ticks(long busy, long all) {
        /** Time that a hypervisor took is neither: nobody here could have used it. */
        static Ticks of(long[] byType) {
            long all = Arrays.stream(byType).sum() - byType[TickType.STEAL.getIndex()];
            return new Ticks(all - byType[TickType.IDLE.getIndex()] - byType[TickType.IOWAIT.getIndex()], all);
        }
    }

    /**
     * One look at a process.
     *
     * @param session its leader's id, or 0 where that is not known
     * @param started tells it from an earlier process of the same id
     * @param ticks all that it has used, with its children that have ended if the system tells those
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

    /** Whether a process's ticks take in those of each child that ends. */
    boolean countsEndedChildren();
}
