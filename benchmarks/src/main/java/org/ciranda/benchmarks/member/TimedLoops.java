package org.ciranda.benchmarks.member;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The timed loops, which are the same for every system. A wrong result ends them. */
final class TimedLoops {
    private static final int FIRST_ROUND = 1_000;
    private static final int LARGEST_ROUND = 2_000_000;
    private static final double ROUND_SECONDS = 0.6;
    private static final int HEAP_SAMPLES = 5;

    interface Mapper {
        List<Long> map(List<Long> inputs) throws ExecutionException, InterruptedException;
    }

    private TimedLoops() {}

    /** Tasks a second in each round. The warm-up also finds how many tasks fill a round. */
    static double[] rates(Mapper mapper, double warmUp, int rounds) throws ExecutionException, InterruptedException {
        int tasks = FIRST_ROUND;
        for (long start = System.nanoTime(); secondsSince(start) < warmUp; ) {
            double fitting = Math.min(4.0 * tasks, rate(mapper, tasks) * ROUND_SECONDS);
            tasks = (int) Math.max(FIRST_ROUND, Math.min(LARGEST_ROUND, fitting));
        }
        double[] rates = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            rates[round] = rate(mapper, tasks);
        }
        return rates;
    }

    private static double rate(Mapper mapper, int tasks) throws ExecutionException, InterruptedException {
        List<Long> inputs = LongStream.range(0, tasks).boxed().toList();
        long start = System.nanoTime();
        List<Long> results = mapper.map(inputs);
        double seconds = secondsSince(start);
        check(results.size() == tasks);
        for (int i = 0; i < tasks; i++) {
            check(results.get(i) == i + 1L);
        }
        return tasks / seconds;
    }

    /** The p50 and p99, in microseconds, of calls made one after another for some seconds. */
    static double[] roundTrips(SystemAdapter adapter, double seconds) throws ExecutionException, InterruptedException {
        DoubleStream.Builder micros = DoubleStream.builder();
        long input = 0;
        for (long start = System.nanoTime(); secondsSince(start) < seconds; input++) {
            long sent = System.nanoTime();
            long result = adapter.call(input);
            micros.add(secondsSince(sent) * 1e6);
            check(result == input + 1);
        }
        double[] sorted = micros.build().toArray();
        Arrays.sort(sorted);
        return new double[] {sorted[sorted.length / 2], sorted[(int) (sorted.length * 0.99)]};
    }

    /** The seconds that a streamed job takes. */
    static double stream(CirandaAdapter adapter, long tasks) {
        long start = System.nanoTime();
        stream(adapter, tasks, tasks, () -> {});
        return secondsSince(start);
    }

    /** The most bytes that are live, at a few points in a streamed job. */
    static double heap(CirandaAdapter adapter, long tasks) {
        LongStream.Builder live = LongStream.builder();
        stream(adapter, tasks, tasks / HEAP_SAMPLES, () -> {
            ManagementFactory.getMemoryMXBean().gc();
            live.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        });
        return (double) live.build().max().orElseThrow();
    }

    /** Checks by a sum of hashes, since remembering which results have come would take heap. */
    private static void stream(CirandaAdapter adapter, long tasks, long every, Runnable probe) {
        Iterator<Long> results =
                adapter.stream(() -> LongStream.range(0, tasks).iterator()).iterator();
        long count = 0;
        long difference = 0;
        while (results.hasNext()) {
            difference += hash(results.next()) - hash(++count);
            if (count % every == 0) {
                probe.run();
            }
        }
        check(count == tasks && difference == 0);
    }

    private static long hash(long value) {
        long spread = value * 0x9E3779B97F4A7C15L;
        return spread ^ (spread >>> 29);
    }

    static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("A result is wrong, missing or doubled");
        }
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
