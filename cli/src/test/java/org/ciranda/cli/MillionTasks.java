package org.ciranda.cli;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.ciranda.Grid;

/** A program whose results would not fit in its heap, and which is slow to read them. A home makes it a client. */
final class MillionTasks {
    private MillionTasks() {}

    public static void main(String[] args) throws InterruptedException {
        try (Grid grid = args.length == 0
                ? Grid.builder().slots(1).workerProcesses(64 << 20).start()
                : Grid.builder().home(Path.of(args[0])).connect()) {
            AtomicInteger taken = new AtomicInteger();
            Iterable<Integer> inputs = () -> IntStream.range(0, 1_000_000)
                    .peek(input -> taken.incrementAndGet())
                    .iterator();
            Iterator<byte[]> results = grid.job("million").code(Chores.class).map(inputs, Chores.bytes(300)).stream()
                    .iterator();
            long bytes = results.next().length;
            // Reads no more until the job has stopped taking inputs.
            for (int seen = -1; seen != taken.get(); Thread.sleep(500)) {
                seen = taken.get();
            }
            while (results.hasNext()) {
                bytes += results.next().length;
            }
            System.gc();
            long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            System.out.println("{\"bytes\": " + bytes + ", \"heap\": " + heap + "}");
        }
    }
}
