package org.ciranda.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.ciranda.benchmarks.member.MeasuredProcess;

/**
 * A CPU-bound program that plays the machine's owner. For each input line "THREADS MILLISECONDS" it computes on that
 * many threads for that long, and prints how much it got done.
 */
final class OwnerCpuLoad {
    private static final int STEP = 100_000;

    private static final LongAdder SINK = new LongAdder();

    private OwnerCpuLoad() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order; (order = orders.readLine()) != null; ) {
            String[] words = order.split(" ", -1);
            System.out.println(MeasuredProcess.ANSWER + steps(Integer.parseInt(words[0]), Long.parseLong(words[1])));
        }
    }

    /** Returns the steps that it made. */
    static long compute(long millis) {
        SplittableRandom random = new SplittableRandom(millis);
        long end = System.nanoTime() + millis * 1_000_000;
        long steps = 0;
        for (; System.nanoTime() < end; steps++) {
            SINK.add(step(random));
        }
        return steps;
    }

    private static long step(SplittableRandom random) {
        long sum = 0;
        for (int i = 0; i < STEP; i++) {
            sum += random.nextLong();
        }
        return sum;
    }

    private static long steps(int threads, long millis) throws InterruptedException {
        LongAdder steps = new LongAdder();
        List<Thread> all = Stream.generate(() -> new Thread(() -> steps.add(compute(millis))))
                .limit(threads)
                .toList();
        all.forEach(Thread::start);
        for (Thread thread : all) {
            thread.join();
        }
        return steps.sum();
    }
}
