package org.ciranda.samples.airtraffic;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;

/** A map of each sector's load in its busiest hour, with a report's bottlenecks marked. Needs no display. */
public final class SectorLoadMap {
    private static final int WIDTH = 1600;
    private static final int HEIGHT = 1000;
    private static final int MARGIN = 40;
    private static final Rectangle2D FRAME = new Rectangle2D.Double(MARGIN, 110, WIDTH - 2 * MARGIN, HEIGHT - 200);

    private static final Color BACKGROUND = Color.WHITE;
    private static final Color FOREGROUND = new Color(0x1B2430);
    private static final Color MUTED = new Color(0x66707D);
    static final Color ALERT = new Color(0xE8500F);
    /** A shade for each quarter of the capacity, and one for more than all of it. */
    private static final List<Color> SHADES = List.of(
            new Color(0xE9F0F7), new Color(0xC3D9EC), new Color(0x8DB8DC), new Color(0x4E8CC2), new Color(0x1C4E86));

    private static final List<String> SHADE_NAMES = List.of("to 25%", "to 50%", "to 75%", "to 100%", "over capacity");
    private static final Font TITLE = new Font(Font.SANS_SERIF, Font.BOLD, 28);
    private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 16);
    private static final Font LABEL = new Font(Font.SANS_SERIF, Font.BOLD, 14);

    private final Graphics2D canvas;
    private final Planner planner;
    private final CongestionReport report;
    private final Map<Sector, Integer> load;
    /** Flights left out at each hub, starting with the hub of the worst window. */
    private final Map<Airport, Integer> unmet = new LinkedHashMap<>();

    private final MapProjection projection;

    private SectorLoadMap(Graphics2D canvas, Planner planner, CongestionReport report) {
        this.canvas = canvas;
        this.planner = planner;
        this.report = report;
        this.load = planner.traffic().peakHourlyEntries();
        report.ranking().forEach(answer -> unmet.merge(answer.scenario().hub(), answer.unmet(), Integer::sum));
        double meridian = unmet.keySet().iterator().next().longitude();
        this.projection = new MapProjection(sectorsToShow(), meridian, FRAME);
    }

    /** Draws a report of at least one answer from this planner, replacing the file if there is one. */
    public static void writePng(Planner planner, CongestionReport report, Path file) throws IOException {
        var image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        try {
            new SectorLoadMap(canvas, planner, report).draw();
        } finally {
            canvas.dispose();
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
    }

    /** Hubs, bottlenecks and the busier sectors: a few flights over an ocean should not shrink the rest. */
    private Set<Sector> sectorsToShow() {
        int busiest = load.values().stream().max(Integer::compare).orElse(0);
        var sectors = new HashSet<>(bottleneckSectors());
        unmet.keySet()
                .forEach(hub ->
                        sectors.add(Sector.containing(hub, planner.assumptions().sectorDegrees())));
        load.entrySet().stream()
                .filter(sector -> sector.getValue() > busiest / 4)
                .map(Map.Entry::getKey)
                .forEach(sectors::add);
        return sectors;
    }

    private Set<Sector> bottleneckSectors() {
        return report.ranking().stream()
                .flatMap(answer -> answer.bottlenecks().stream())
                .filter(bottleneck -> bottleneck.kind() == Bottleneck.Kind.SECTOR)
                .map(Bottleneck::sector)
                .collect(Collectors.toSet());
    }

    private boolean isShortOfLandings(Airport hub) {
        return report.ranking().stream()
                .filter(answer -> answer.scenario().hub().equals(hub))
                .flatMap(answer -> answer.bottlenecks().stream())
                .anyMatch(bottleneck -> bottleneck.kind() == Bottleneck.Kind.LANDING);
    }

    private void draw() {
        canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        canvas.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        canvas.setStroke(new BasicStroke(2));
        fill(new Rectangle2D.Double(0, 0, WIDTH, HEIGHT), BACKGROUND);
        drawTitle();
        drawLegend();
        canvas.setClip(FRAME);
        load.forEach((sector, entries) -> fill(projection.box(sector), shade(entries)));
        planner.traffic().flights().airports().forEach(airport -> fill(disc(projection.point(airport), 2), MUTED));
        bottleneckSectors().forEach(sector -> outline(projection.box(sector)));
        unmet.keySet().forEach(hub -> drawHub(projection.point(hub), isShortOfLandings(hub)));
        drawHubLabels();
    }

    private Color shade(int entries) {
        int capacity = planner.assumptions().sectorEntriesPerHour();
        return SHADES.get(entries > capacity ? SHADES.size() - 1 : (4 * entries - 1) / capacity);
    }

    private void drawTitle() {
        String summary = String.format(
                Locale.US,
                "%,d of the %,d flights in %,d scenarios cannot be taken, assuming %d entries an hour for a sector"
                        + " and %d landings an hour for a hub.",
                report.unmet(),
                report.demand(),
                report.ranking().size(),
                planner.assumptions().sectorEntriesPerHour(),
                planner.assumptions().landingsPerHour());
        write("Sector load in the busiest hour, and the bottlenecks", TITLE, FOREGROUND, MARGIN, 56);
        write(summary, TEXT, MUTED, MARGIN, 86);
    }

    private void drawLegend() {
        double x = MARGIN;
        double y = HEIGHT - 56;
        for (int i = 0; i < SHADES.size(); i++) {
            fill(new Rectangle2D.Double(x, y, 20, 20), SHADES.get(i));
            x = caption(SHADE_NAMES.get(i), x, y);
        }
        outline(new Rectangle2D.Double(x, y, 20, 20));
        x = caption("bottleneck sector", x, y);
        drawHub(new Point2D.Double(x + 10, y + 10), true);
        x = caption("hub short of landing slots", x, y);
        drawHub(new Point2D.Double(x + 10, y + 10), false);
        x = caption("other hub", x, y);
        write("-12: flights left out", TEXT, FOREGROUND, x, y + 16);
    }

    /** Returns where the next entry of the legend starts. */
    private double caption(String text, double x, double y) {
        write(text, TEXT, FOREGROUND, x + 28, y + 16);
        return x + 56 + canvas.getFontMetrics(TEXT).stringWidth(text);
    }

    private void drawHub(Point2D at, boolean shortOfLandings) {
        int radius = shortOfLandings ? 8 : 4;
        fill(disc(at, radius + 2), BACKGROUND);
        fill(disc(at, radius), shortOfLandings ? ALERT : FOREGROUND);
    }

    /** A label goes right of its hub, or else left. It is dropped if worse hubs have taken both places. */
    private void drawHubLabels() {
        var taken = new ArrayList<Rectangle2D>();
        unmet.forEach((hub, flights) -> {
            String text = flights == 0 ? hub.code() : hub.code() + " -" + flights;
            Point2D at = projection.point(hub);
            int width = canvas.getFontMetrics(LABEL).stringWidth(text) + 8;
            for (double x : new double[] {at.getX() + 11, at.getX() - 11 - width}) {
                var box = new Rectangle2D.Double(x, at.getY() - 10, width, 20);
                if (taken.stream().noneMatch(box::intersects)) {
                    taken.add(box);
                    fill(box, flights == 0 ? BACKGROUND : FOREGROUND);
                    write(text, LABEL, flights == 0 ? FOREGROUND : BACKGROUND, x + 4, at.getY() + 5);
                    return;
                }
            }
        });
    }

    private static Shape disc(Point2D centre, double radius) {
        return new Ellipse2D.Double(centre.getX() - radius, centre.getY() - radius, 2 * radius, 2 * radius);
    }

    private void fill(Shape shape, Color colour) {
        canvas.setColor(colour);
        canvas.fill(shape);
    }

    private void outline(Shape shape) {
        canvas.setColor(ALERT);
        canvas.draw(shape);
    }

    private void write(String text, Font font, Color colour, double x, double y) {
        canvas.setFont(font);
        canvas.setColor(colour);
        canvas.drawString(text, (float) x, (float) y);
    }
}
