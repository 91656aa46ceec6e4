package org.ciranda.internal.host.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.ciranda.internal.host.usage.SystemStats.Reading;
import org.ciranda.internal.node.LibraryJars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class SystemStatsTest {
    private static final String COUNT = "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done";

    static Stream<SystemStats> machines() {
        return Stream.of(new LinuxSystemStats(), new NativeSystemStats());
    }

    @ParameterizedTest
    @MethodSource("machines")
    void readsAProcessUntilItEnds(SystemStats system) throws Exception {
        Process shell = started("sh", "-c", COUNT + "; echo; read line");
        int id = (int) shell.pid();
        try {
            Reading reading = system.read(id).orElseThrow();
            assertThat(reading.name()).isEqualTo("sh");
            assertThat(reading.parent()).isEqualTo(ProcessHandle.current().pid());
            assertThat(reading.ticks()).isBetween(1L, system.ticks().busy());
            assertThat(reading.bytes()).isBetween(1L, system.memory().getTotal());
            assertThat(system.arguments(id)).contains("-c");
            assertThat(system.processes()).contains(id);
        } finally {
            shell.destroyForcibly().waitFor();
        }
        assertThat(system.read(id)).isEmpty();
    }

    @Test
    void linuxTellsTheSessionAndWhatEndedChildrenUsed(@TempDir Path folder) throws Exception {
        Path program = Files.copy(Path.of("/bin/sh"), folder.resolve("a) (b 7"));
        Process shell = started("setsid", program.toString(), "-c", "(" + COUNT + "); echo; read line");
        try {
            Reading reading = new LinuxSystemStats().read((int) shell.pid()).orElseThrow();
            assertThat(reading.name()).isEqualTo("a) (b 7");
            assertThat(reading.session()).isEqualTo(shell.pid());
            assertThat(reading.ticks()).isGreaterThan(1);
        } finally {
            shell.destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {oshi.SystemInfo.class, oshi.nativefree.SystemInfo.class, com.sun.jna.Native.class})
    void noJobShipsTheSamplersLibraries(Class<?> type) throws Exception {
        Path jar =
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());

        assertThat(LibraryJars.contains(jar.getFileName().toString())).isTrue();
    }

    /** Returns once it has printed. */
    private static Process started(String... command) throws Exception {
        Process process = new ProcessBuilder(command).start();
        assertThat(process.getInputStream().read()).isEqualTo('\n');
        return process;
    }
}
