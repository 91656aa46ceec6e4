package org.ciranda.samples.embedding;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.Grid;
import org.ciranda.Invite;

/** Counts the primes below a million: on the grid of the invite file that is its argument, or else on this machine. */
public final class Primes {
    private static final int WIDTH = 10_000;

    private Primes() {}

    record Range(int from, int to) implements Serializable {
        long primes() {
            return IntStream.range(from, to).filter(Primes::isPrime).count();
        }
    }

    public static void main(String[] arguments) {
        List<Range> ranges = IntStream.range(0, 100)
                .mapToObj(i -> new Range(i * WIDTH, (i + 1) * WIDTH))
                .toList();
        try (Grid grid = arguments.length == 0 ? Grid.local() : Grid.connect(Invite.read(Path.of(arguments[0])))) {
            List<Long> counts = grid.map(ranges, range -> range.primes()).await();
            System.out.println(counts.stream().mapToLong(Long::longValue).sum());
        }
    }

    private static boolean isPrime(int n) {
        return n > 1 && IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(divisor -> n % divisor == 0);
    }
}
