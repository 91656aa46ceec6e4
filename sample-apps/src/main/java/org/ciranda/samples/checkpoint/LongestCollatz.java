package org.ciranda.samples.checkpoint;

import java.io.Serializable;
import java.util.function.LongConsumer;
import org.ciranda.Grid;
import org.ciranda.TaskContext;

/** Finds the number below a limit whose Collatz sequence takes the most steps to reach 1. */
public final class LongestCollatz {
    /** Each checkpoint waits for the job's keeper, so there should be a good stretch of work between two. */
    static final long STRIDE = 250_000;

    /** All that the search needs to go on: the next number to try, and the best so far. */
    public record Search(long next, long best, int steps) implements Serializable {}

    private LongestCollatz() {}

    public static void main(String[] args) {
        try (Grid grid = Grid.builder().workerProcesses().start()) {
            Search found = grid.submit(() -> below(10_000_000, next -> System.out.println("Saved at " + next)))
                    .join();
            System.out.println(found.best() + " takes " + found.steps() + " steps");
        }
    }

    /**
     * Runs as a task. If its worker process or its node dies, the next attempt starts from the last checkpoint.
     *
     * @param saved receives the next number to try, after each checkpoint
     */
    public static Search below(long limit, LongConsumer saved) throws InterruptedException {
        TaskContext context = TaskContext.current();
        Search search = context.restore(Search.class).orElse(new Search(1, 1, 0));
        while (search.next < limit) {
            search = advance(search, Math.min(limit, search.next + STRIDE));
            context.checkpoint(search);
            saved.accept(search.next);
        }
        return search;
    }

    private static Search advance(Search from, long end) {
        long best = from.best;
        int most = from.steps;
        for (long number = from.next; number < end; number++) {
            int steps = steps(number);
            if (steps > most) {
                best = number;
                most = steps;
            }
        }
        return new Search(end, best, most);
    }

    private static int steps(long start) {
        int steps = 0;
        for (long n = start; n != 1; n = n % 2 == 0 ? n / 2 : Math.multiplyExact(3, n) + 1) {
            steps++;
        }
        return steps;
    }
}
