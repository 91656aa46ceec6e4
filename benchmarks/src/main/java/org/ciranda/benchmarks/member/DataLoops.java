package org.ciranda.benchmarks.member;

import static org.ciranda.benchmarks.member.TimedLoops.check;
import static org.ciranda.benchmarks.member.TimedLoops.secondsSince;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.ciranda.Grid;
import org.ciranda.Ref;

/** Timed work on parts of 4 MB. No two parts are alike, so none is found in a cache by its hash. A wrong result ends the work. */
final class DataLoops {
    private static final int PART_LENGTH = 4 << 17;
    private static final int SHARED_PARTS = 32;
    private static final int STAGED_PARTS = 16;

    private final Grid grid;
    private long nextSeed;

    DataLoops(Grid grid) {
        this.grid = grid;
    }

    /** The seconds of the first pass, sharing included. Then, for the passes of some more seconds, their rate and the share of the data that one moves. */
    double[] passes(double seconds) throws IOException {
        List<long[]> parts = seeds(SHARED_PARTS).stream().map(DataLoops::make).toList();
        long sum = parts.stream().mapToLong(part -> sum(part, 1)).sum();
        long start = System.nanoTime();
        List<Ref<long[]>> shared = parts.stream().map(grid::share).toList();
        pass(shared, 1, sum);
        double first = secondsSince(start);

        long before = loopbackBytes();
        int passes = 0;
        for (start = System.nanoTime(); secondsSince(start) < seconds; passes++) {
            pass(shared, passes + 2, sum);
        }
        double rate = passes / secondsSince(start);
        double moved = (loopbackBytes() - before) / (8.0 * PART_LENGTH * SHARED_PARTS * passes);
        shared.forEach(Ref::close);
        return new double[] {first, rate, moved};
    }

    /** The seconds that making, changing and summing parts takes as three stages, and then as one. The change is a sort, or a bare copy. */
    double[] stages(boolean sorts) {
        List<Long> seeds = seeds(STAGED_PARTS);
        long start = System.nanoTime();
        List<Ref<long[]>> made = grid.spawnAll(seeds, DataLoops::make);
        List<Ref<long[]>> changed = grid.spawnAll(made, part -> change(part.get(), sorts));
        long staged =
                grid.reduce(changed, part -> sum(part.get(), 1), Long::sum).join();
        double three = secondsSince(start);
        made.forEach(Ref::close);
        changed.forEach(Ref::close);
        check(staged == seeds.stream().mapToLong(seed -> sum(make(seed), 1)).sum());

        start = System.nanoTime();
        long fused = grid.reduce(seeds, seed -> sum(change(make(seed), sorts), 1), Long::sum)
                .join();
        check(fused == staged);
        return new double[] {three, secondsSince(start)};
    }

    private void pass(List<Ref<long[]>> parts, long factor, long sum) {
        check(grid.reduce(parts, part -> sum(part.get(), factor), Long::sum).join() == sum * factor);
    }

    private List<Long> seeds(int count) {
        nextSeed += count;
        return LongStream.range(nextSeed - count, nextSeed).boxed().toList();
    }

    private static long[] make(long seed) {
        return new SplittableRandom(seed).longs(PART_LENGTH).toArray();
    }

    private static long[] change(long[] part, boolean sorts) {
        long[] copy = part.clone();
        if (sorts) {
            Arrays.sort(copy);
        }
        return copy;
    }

    private static long sum(long[] part, long factor) {
        long sum = 0;
        for (long value : part) {
            sum += value * factor;
        }
        return sum;
    }

    /** All that the processes have sent each other, with the headers of TCP and TLS. */
    private static long loopbackBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/net/dev")).stream()
                .map(Splitter.onPattern("[: ]").omitEmptyStrings()::splitToList)
                .filter(columns -> columns.get(0).equals("lo"))
                .mapToLong(columns -> Long.parseLong(columns.get(1)))
                .sum();
    }
}
