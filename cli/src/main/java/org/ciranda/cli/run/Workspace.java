package org.ciranda.cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** One attempt's scratch folder, with the files that were sent in it. */
final class Workspace implements AutoCloseable {
    final Path folder;

    private final String mark;
    private final Kit kit;
    private final Scratch scratch;
    private final List<Path> made = new ArrayList<>();

    Workspace(Scratch scratch, Path folder, String mark, Kit kit) throws IOException {
        this.folder = Files.createDirectory(folder);
        this.mark = mark;
        this.kit = kit;
        this.scratch = scratch;
        made.add(folder);
        kit.lendTo(folder);
    }

    /** A file that goes with the folder, but that the command does not see. */
    Path spill(String name) {
        Path file = Path.of(folder + "." + name);
        made.add(file);
        return file;
    }

    Process start(ProcessBuilder builder) throws IOException {
        builder.directory(folder.toFile()).environment().put(Janitor.MARK, mark);
        builder.environment().put("PWD", folder.toString());
        Lock starting = Kit.PROGRAMS.readLock();
        starting.lock();
        try {
            return builder.start();
        } finally {
            starting.unlock();
        }
    }

    /** Returns whether there were any. */
    boolean killProcesses() throws IOException {
        return Janitor.kill(mark);
    }

    /** Whether a file was sent, and has not been changed. */
    boolean isAsSent(Path file) throws IOException {
        return kit.isAsSent(folder, file);
    }

    @Override
    public void close() {
        try {
            if (kit.takeBackFrom(folder)) {
                scratch.keep(kit);
            }
        } catch (IOException e) {
            // The row has its result, and the next gets another kit.
        }
        scratch.discard(made);
    }
}
