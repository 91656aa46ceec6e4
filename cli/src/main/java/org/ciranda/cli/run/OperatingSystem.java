package org.ciranda.cli.run;

/** Which system runs the commands. */
final class OperatingSystem {
    static final boolean LINUX = System.getProperty("os.name", "").startsWith("Linux");
    static final boolean WINDOWS = System.getProperty("os.name", "").startsWith("Windows");

    private OperatingSystem() {}
}
