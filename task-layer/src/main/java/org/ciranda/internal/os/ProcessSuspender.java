package org.ciranda.internal.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Suspends processes through a helper process, which resumes them when its input closes. So however the node dies, its
 * workers wake up, notice, and exit. Blocks.
 */
public final class ProcessSuspender {
    private final Process helper;
    private final Set<ProcessHandle> suspended = new HashSet<>();

    /** @param helper pauses the process whose id is on each line of its input, and answers with a line */
    ProcessSuspender(ProcessBuilder helper) throws IOException {
        this.helper = helper.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    }

    /** Pauses a process and its forks, looking again for any that were made meanwhile. */
    public void suspend(ProcessHandle process) throws IOException {
        for (List<ProcessHandle> fresh = List.of(process); !fresh.isEmpty(); ) {
            for (ProcessHandle each : fresh) {
                suspended.add(each);
                helper.outputWriter(UTF_8).append(each.pid() + "\n").flush();
                if (helper.inputReader(UTF_8).readLine() == null) {
                    throw new IOException("the helper that pauses processes has ended");
                }
            }
            fresh = Platform.CURRENT.forks(process).stream()
                    .filter(fork -> !suspended.contains(fork))
                    .toList();
        }
    }

    /** Returns once the processes run again, so that it cannot undo a later suspension. */
    public void resumeAll() throws IOException {
        helper.getOutputStream().close();
        helper.onExit().join();
    }
}
