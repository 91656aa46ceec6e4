package org.ciranda.internal.host.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.internal.host.usage.SystemStats.Reading;
import org.ciranda.internal.host.usage.SystemStats.Ticks;
import oshi.hardware.GlobalMemory;
import oshi.nativefree.SystemInfo;
import oshi.util.driver.linux.proc.CpuStat;

/**
 * Reads Linux's statistics without native code. OSHI reads four files for each process, and reports neither its session
 * nor the time of its ended children. So this class reads {@code /proc/PID/stat}, which has everything.
 */
final class LinuxSystemStats implements SystemStats {
    // The fields of /proc/PID/stat, as proc(5) numbers them.
    private static final int STATE = 3;
    private static final int PARENT = 4;
    private static final int SESSION = 6;
    private static final int USER = 14;
    private static final int SYSTEM = 15;
    private static final int CHILDREN_USER = 16;
    private static final int CHILDREN_SYSTEM = 17;
    private static final int STARTED = 22;
    private static final int RESIDENT_PAGES = 24;

    private final GlobalMemory memory = new SystemInfo().getHardware().getMemory();
    private final byte[] buffer = new byte[1024];

    @Override
    public Ticks ticks() {
        return Ticks.of(CpuStat.getSystemCpuLoadTicks());
    }

    @Override
    public GlobalMemory memory() {
        return memory;
    }

    @Override
    public Set<Integer> processes() throws IOException {
        String[] names = new File("/proc").list();
        if (names == null) {
            throw new IOException("/proc cannot be read");
        }
        Set<Integer> ids = new LinkedHashSet<>(2 * names.length);
        for (String name : names) {
            Integer id = Ints.tryParse(name);
            if (id != null) {
                ids.add(id);
            }
        }
        return ids;
    }

    @Override
    public Optional<Reading> read(int process) {
        try (InputStream stat = new FileInputStream("/proc/" + process + "/stat")) {
            int length = stat.read(buffer);
            return length > 0 ? Optional.of(parse(new String(buffer, 0, length, UTF_8))) : Optional.empty();
        } catch (IOException ended) {
            return Optional.empty();
        }
    }

    @Override
    public List<String> arguments(int process) {
        try {
            byte[] line = Files.readAllBytes(Path.of("/proc/" + process + "/cmdline"));
            return Splitter.on('\0').splitToList(new String(line, UTF_8));
        } catch (IOException ended) {
            return List.of();
        }
    }

    @Override
    public boolean countsEndedChildren() {
        return true;
    }

    private Reading parse(String stat) {
        // The name is in brackets, and may hold anything.
        int nameEnd = stat.lastIndexOf(')');
        long[] fields = new long[RESIDENT_PAGES + 1];
        int start = stat.indexOf(' ', nameEnd + 2) + 1;
        for (int field = STATE + 1; field < fields.length; field++) {
            int end = stat.indexOf(' ', start);
            fields[field] = stat.charAt(start) == '-' ? 0 : Long.parseUnsignedLong(stat, start, end, 10);
            start = end + 1;
        }
        return new Reading(
                (int) fields[PARENT],
                (int) fields[SESSION],
                fields[STARTED],
                stat.substring(stat.indexOf('(') + 1, nameEnd),
                fields[USER] + fields[SYSTEM] + fields[CHILDREN_USER] + fields[CHILDREN_SYSTEM],
                fields[RESIDENT_PAGES] * memory.getPageSize());
    }
}
