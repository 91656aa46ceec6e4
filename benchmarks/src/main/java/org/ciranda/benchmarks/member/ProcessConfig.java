package org.ciranda.benchmarks.member;

import java.nio.file.Path;
import java.util.List;

/**
 * The settings of one process in a cluster.
 *
 * @param folder the cluster's files
 * @param port where it listens; it may also use the next one
 * @param seedPort the port of a live node: its own for the first, and {@link #ALONE} if there will be no other
 */
public record ProcessConfig(SystemUnderTest system, Path folder, int port, int seedPort, int slots) {
    public static final String HOST = "127.0.0.1";
    public static final int ALONE = 0;

    static ProcessConfig parse(String[] words) {
        return new ProcessConfig(
                SystemUnderTest.valueOf(words[0]),
                Path.of(words[1]),
                Integer.parseInt(words[2]),
                Integer.parseInt(words[3]),
                Integer.parseInt(words[4]));
    }

    public List<String> toArguments() {
        return List.of(system.name(), folder.toString(), "" + port, "" + seedPort, "" + slots);
    }

    public boolean isFirst() {
        return seedPort == port || seedPort == ALONE;
    }

    public String address() {
        return HOST + ":" + port;
    }

    public String seedAddress() {
        return isFirst() ? address() : HOST + ":" + seedPort;
    }

    public Path home() {
        return folder.resolve("home-" + port);
    }

    public Path invite() {
        return folder.resolve("grid.invite");
    }
}
