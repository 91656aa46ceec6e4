package org.ciranda.node;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.ciranda.comm.Loop;
import org.ciranda.node.watch.MachineWatcher;
import org.ciranda.task.courtesy.Desk;
import org.ciranda.task.courtesy.Hours;
import org.ciranda.task.courtesy.Loan;
import org.ciranda.task.courtesy.Watcher;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.run.WorkerCommand;
import org.ciranda.task.store.Offload;
import org.jspecify.annotations.Nullable;

/** How a node treats its machine's owner. The public builder fills it in. */
public final class Lending {
    public static final String DEFAULT_COURTESY = "none";

    public String courtesy = DEFAULT_COURTESY;
    public double cpu = 1;
    public long memory = Long.MAX_VALUE;
    public Optional<Hours> hours = Optional.empty();
    public Duration longestPause = Loan.WHOLE.longestPause();

    private @Nullable Watcher watcher;

    /** Whether the node has to pause its tasks, or to know what they use. */
    public boolean needsWorkers() {
        return !courtesy.equals(DEFAULT_COURTESY) || cpu < 1 || memory != Long.MAX_VALUE;
    }

    Desk desk(String machine, Loop loop, Executor threads) {

        double memoryShare =
                memory == Long.MAX_VALUE ? 1 : Math.min(1, (double) memory / WorkerCommand.machineMemory());
        return new Desk(
                machine,
                Runtime.getRuntime().availableProcessors(),
                this::sample,
                Offload.to(threads, loop),
                courtesy,
                new Loan(new Sample.Share(cpu, memoryShare), hours, longestPause));
    }

    /** A node that never samples never loads the native code. */
    private synchronized Sample sample() throws IOException {
        try {
            watcher = watcher == null ? new MachineWatcher() : watcher;
            return watcher.sample();
        } catch (LinkageError e) {
            throw new IOException(e.toString(), e);
        }
    }
}
