package org.ciranda.samples.airtraffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A map's coastlines and borders, in degrees east and north. An outline that crosses the 180th meridian goes on past it. */
final class Outlines {
    /** They include their lakes. */
    static final List<Path2D> COUNTRIES = load("countries.txt");

    /** Those of 5,000 square kilometres or more. */
    static final List<Path2D> LAKES = load("lakes.txt");

    private Outlines() {}

    private static List<Path2D> load(String resource) {
        try {
            return Resources.readLines(Resources.getResource(Outlines.class, resource), UTF_8).stream()
                    .map(Outlines::outline)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A line has a longitude and a latitude, and then the moves to the next points, in hundredths of a degree. */
    private static Path2D outline(String line) {
        double[] numbers = Splitter.on(' ')
                .splitToStream(line)
                .mapToDouble(n -> Integer.parseInt(n) / 100.0)
                .toArray();
        var outline = new Path2D.Float();
        outline.moveTo(numbers[0], numbers[1]);
        for (int i = 2; i < numbers.length; i += 2) {
            Point2D last = outline.getCurrentPoint();
            outline.lineTo(last.getX() + numbers[i], last.getY() + numbers[i + 1]);
        }
        outline.closePath();
        return outline;
    }
}
