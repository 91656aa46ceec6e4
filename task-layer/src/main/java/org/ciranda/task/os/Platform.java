package org.ciranda.task.os;

import java.io.IOException;
import java.nio.file.Path;

/** The operating system. Every method may block. */
public interface Platform {
    Platform CURRENT = System.getProperty("os.name", "").startsWith("Windows") ? new Windows() : new Unix();

    /** {@code linux}, {@code macos} or {@code windows}. */
    String name();

    /** Without asking the network, where the system allows. */
    String hostName() throws IOException;

    /** Makes a folder, and any parents that it lacks, so that only this user can read what is put in it. */
    void createPrivateFolder(Path folder) throws IOException;

    /** Makes the names in a folder survive a power failure. */
    void syncFolder(Path folder) throws IOException;
}
