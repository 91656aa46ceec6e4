package org.ciranda.internal.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.ciranda.internal.os.Platform;
import org.ciranda.internal.os.ProcessSuspender;
import org.ciranda.internal.worker.WorkerMessages.FromWorker;
import org.ciranda.internal.worker.WorkerMessages.ToWorker;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A child JVM and the link to it, from its start to its death. Blocks, and is thread-safe. */
final class WorkerProcess {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);

    /** What {@code -XX:+ExitOnOutOfMemoryError} exits with, and prints. */
    private static final int OUT_OF_MEMORY_STATUS = 3;

    private static final String OUT_OF_MEMORY_MESSAGE = "Terminating due to java.lang.OutOfMemoryError";
    private static final long POLL_MILLIS = 100;

    /** A dying JVM closes its socket a moment before it has an exit status. */
    private static final long EXIT_TIMEOUT_SECONDS = 5;

    private final WorkerCommand command;
    private final Path scratch;
    private final Executor threads;
    private @Nullable Process process;
    private volatile @Nullable WorkerOutput output;
    private volatile @Nullable WorkerLink link;
    private @Nullable ProcessSuspender suspender;
    private boolean killed;

    WorkerProcess(WorkerCommand command, Path scratch, Executor threads) {
        this.command = command;
        this.scratch = scratch;
        this.threads = threads;
    }

    /** Returns once the process has connected. There is no deadline: it has the lowest priority on a machine in use. */
    void start() throws IOException {
        // Only this user can read it, and its path is short enough for a socket. A home's path may be too long.
        Path folder = Files.createTempDirectory("ciranda");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            Path socket = folder.resolve("link");
            server.bind(UnixDomainSocketAddress.of(socket));
            link = new WorkerLink(
                    accept(server, launch(new ProcessBuilder(command.commandLine(folder, scratch, socket)))));
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Drops the message if the process is dead. */
    void send(ToWorker message) {
        WorkerLink connected = link;
        try {
            if (connected != null) {
                connected.send(message);
            }
        } catch (IOException e) {
            // The receiving thread finds the link broken too.
        }
    }

    FromWorker receive() throws IOException {
        return requireNonNull(link).receiveFromWorker();
    }

    /** Cleans up after a process whose link has broken, and says how it ended. */
    String awaitExitCause() {
        Process dead = requireNonNull(process());
        dead.onExit()
                .completeOnTimeout(dead, EXIT_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
        kill();
        int status = dead.exitValue();
        return status == OUT_OF_MEMORY_STATUS && lastOutput().contains(OUT_OF_MEMORY_MESSAGE)
                ? "ran out of memory, with a heap of " + (command.heap() >> 20) + " MB"
                : "ended with exit status " + status;
    }

    /** Pauses or resumes the process and those that it started. */
    synchronized void pause(boolean paused) {
        try {
            if (suspender != null) {
                ProcessSuspender old = suspender;
                suspender = null;
                old.resumeAll();
            }
            if (paused && process != null && !killed) {
                suspender = Platform.CURRENT.newSuspender();
                suspender.suspend(process.toHandle());
            }
        } catch (IOException e) {
            LOG.warn("A worker process cannot be paused, so it is ended: {}", e.getMessage());
            kill();
        }
    }

    /** Returns once the process is dead. Those that it forked die too. */
    synchronized void kill() {
        boolean first = !killed;
        killed = true;
        if (process != null && first) {
            Platform.CURRENT.kill(process);
            pause(false);
        }
        try {
            if (link != null) {
                link.close();
            }
        } catch (IOException e) {
            // Nothing was left to send.
        }
    }

    private synchronized Process launch(ProcessBuilder builder) throws IOException {
        if (killed) {
            throw new IOException("its node is stopping");
        }
        Process started = Platform.CURRENT.startInBackground(builder.redirectErrorStream(true));
        process = started;
        WorkerOutput printed = new WorkerOutput(started.getInputStream());
        output = printed;
        threads.execute(printed);
        return started;
    }

    private SocketChannel accept(ServerSocketChannel server, Process started) throws IOException {
        try (Selector selector = Selector.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            while (selector.select(POLL_MILLIS) == 0) {
                if (!started.isAlive()) {
                    throw new IOException("exit status " + started.exitValue() + ": " + lastOutput());
                }
            }
            return requireNonNull(server.accept());
        }
    }

    private synchronized @Nullable Process process() {
        return process;
    }

    private String lastOutput() {
        return requireNonNull(output).lastOutput();
    }
}
