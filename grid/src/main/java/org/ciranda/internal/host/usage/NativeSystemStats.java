package org.ciranda.internal.host.usage;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.ciranda.internal.host.usage.SystemStats.Reading;
import org.ciranda.internal.host.usage.SystemStats.Ticks;
import oshi.SystemInfo;
import oshi.hardware.GlobalMemory;
import oshi.software.os.OSProcess;

/** Any system that OSHI knows, through its native calls. A tick is a millisecond. */
final class NativeSystemStats implements SystemStats {
    private final SystemInfo system = new SystemInfo();

    @Override
    public Ticks ticks() {
        return Ticks.of(system.getHardware().getProcessor().getSystemCpuLoadTicks());
    }

    @Override
    public GlobalMemory memory() {
        return system.getHardware().getMemory();
    }

    @Override
    public Set<Integer> processes() {
        return ProcessHandle.allProcesses()
                .map(process -> (int) process.pid())
                // Windows charges idle time to process 0.
                .filter(id -> id > 0)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public Optional<Reading> read(int process) {
        return find(process)
                .map(found -> new Reading(
                        found.getParentProcessID(),
                        0,
                        found.getStartTime(),
                        found.getName(),
                        found.getUserTime() + found.getKernelTime(),
                        found.getResidentMemory()));
    }

    @Override
    public List<String> arguments(int process) {
        return find(process).map(OSProcess::getArguments).orElse(List.of());
    }

    @Override
    public boolean countsEndedChildren() {
        return false;
    }

    private Optional<OSProcess> find(int process) {
        return Optional.ofNullable(system.getOperatingSystem().getProcess(process));
    }
}
