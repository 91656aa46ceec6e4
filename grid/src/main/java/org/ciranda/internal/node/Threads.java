package org.ciranda.internal.node;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Ciranda's threads are daemons: none keeps a program from ending. */
final class Threads {
    private Threads() {}

    static ThreadFactory named(String job) {
        AtomicInteger count = new AtomicInteger();
        return work -> {
            Thread thread = new Thread(work, "ciranda-" + job + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            // Or it would keep alive the class loader of whichever task happened to start it.
            thread.setContextClassLoader(Threads.class.getClassLoader());
            return thread;
        };
    }

    static ScheduledThreadPoolExecutor scheduler(String job) {
        ScheduledThreadPoolExecutor executor =
                new ScheduledThreadPoolExecutor(1, named(job), new ThreadPoolExecutor.DiscardPolicy());
        executor.setRemoveOnCancelPolicy(true);
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return executor;
    }

    /** Starts whatever it is given at once, and drops what it is given after it is shut down. */
    static ExecutorService pool(String job) {
        return new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                10,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                named(job),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    static void shutDown(ExecutorService executor, Duration timeout) {
        executor.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(executor, timeout);
    }
}
