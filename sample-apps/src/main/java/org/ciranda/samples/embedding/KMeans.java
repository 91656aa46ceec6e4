package org.ciranda.samples.embedding;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ciranda.Grid;
import org.ciranda.Invite;
import org.ciranda.Ref;

/** Clusters points by k-means: on the grid of the invite file that is its argument, or else on this machine. */
public final class KMeans {
    private static final int ROUNDS = 20;

    private KMeans() {}

    /** For each centre, the sum of its points' x, the sum of their y, and their count. */
    private static final class Sums implements Serializable {
        private static final long serialVersionUID = 1;

        private final double[][] byCentre;

        Sums(double[][] byCentre) {
            this.byCentre = byCentre;
        }

        Sums plus(Sums other) {
            for (int centre = 0; centre < byCentre.length; centre++) {
                for (int i = 0; i < 3; i++) {
                    byCentre[centre][i] += other.byCentre[centre][i];
                }
            }
            return this;
        }

        /** A centre without points stays where it is. */
        double[][] means(double[][] before) {
            double[][] means = before.clone();
            for (int centre = 0; centre < means.length; centre++) {
                double[] sum = byCentre[centre];
                if (sum[2] > 0) {
                    means[centre] = new double[] {sum[0] / sum[2], sum[1] / sum[2]};
                }
            }
            return means;
        }
    }

    public static void main(String[] arguments) {
        List<double[]> parts =
                IntStream.range(0, 16).mapToObj(KMeans::randomPart).toList();
        try (Grid grid = arguments.length == 0 ? Grid.local() : Grid.connect(Invite.read(Path.of(arguments[0])))) {
            for (double[] centre : fit(grid, parts, new double[][] {{1, 1}, {4, 4}, {12, 12}})) {
                System.out.printf("%.1f %.1f%n", centre[0], centre[1]);
            }
        }
    }

    /** Each part is x, y, x, y and so on. The parts are sent once, and a round moves only the centres and the sums. */
    static double[][] fit(Grid grid, List<double[]> points, double[][] centres) {
        List<Ref<double[]>> parts = points.stream().map(grid::share).toList();
        for (int round = 0; round < ROUNDS; round++) {
            double[][] now = centres;
            Sums sums = grid.reduce(parts, part -> sums(part.get(), now), Sums::plus)
                    .join();
            centres = sums.means(now);
        }
        parts.forEach(Ref::close);
        return centres;
    }

    private static Sums sums(double[] part, double[][] centres) {
        double[][] sums = new double[centres.length][3];
        for (int i = 0; i < part.length; i += 2) {
            double[] sum = sums[nearest(part[i], part[i + 1], centres)];
            sum[0] += part[i];
            sum[1] += part[i + 1];
            sum[2]++;
        }
        return new Sums(sums);
    }

    private static int nearest(double x, double y, double[][] centres) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int centre = 0; centre < centres.length; centre++) {
            double dx = x - centres[centre][0];
            double dy = y - centres[centre][1];
            if (dx * dx + dy * dy < least) {
                least = dx * dx + dy * dy;
                nearest = centre;
            }
        }
        return nearest;
    }

    /** 100,000 points around (0, 0), (10, 10) and (20, 20). */
    private static double[] randomPart(int seed) {
        Random random = new Random(seed);
        double[] part = new double[200_000];
        Arrays.setAll(part, i -> i / 2 % 3 * 10 + random.nextGaussian());
        return part;
    }
}
