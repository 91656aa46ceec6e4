package org.ciranda.sim.experiments;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.math.DoubleMath;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.knowm.xchart.ChartEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** A line chart of an experiment. Measured lines are solid and coloured, and reference lines are dashed and grey. */
public final class Chart {
    /** Okabe and Ito's palette, which most colour-blind readers can tell apart, and two more colours. */
    private static final Color[] COLOURS = Stream.of(
                    0x0072B2, 0xD55E00, 0x009E73, 0xE69F00, 0xCC79A7, 0x56B4E9, 0x5D3A9B, 0x000000, 0x8C564B)
            .map(Color::new)
            .toArray(Color[]::new);

    private static final Color GREY = new Color(0x777777);
    private static final Color FAINT = new Color(0xE6E6E6);
    private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 15);
    private static final BasicStroke SOLID = new BasicStroke(2.2f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
    private static final BasicStroke DASHED =
            new BasicStroke(1.8f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {7, 5}, 0);

    private final String name;
    private final String title;
    private final String xTitle;
    private final String yTitle;
    private final Map<String, SortedMap<Double, Double>> measured = new LinkedHashMap<>();
    private final Map<String, SortedMap<Double, Double>> references = new LinkedHashMap<>();
    private boolean logX;

    Chart(String name, String title, String xTitle, String yTitle) {
        this.name = name;
        this.title = title;
        this.xTitle = xTitle;
        this.yTitle = yTitle;
    }

    public Chart logX() {
        logX = true;
        return this;
    }

    public Chart point(String line, double x, double y) {
        measured.computeIfAbsent(line, unused -> new TreeMap<>()).put(x, y);
        return this;
    }

    /** Adds a point to a reference line: a bound, a formula or a published figure. */
    public Chart reference(String line, double x, double y) {
        references.computeIfAbsent(line, unused -> new TreeMap<>()).put(x, y);
        return this;
    }

    void save(Path folder) throws IOException {
        XYChart chart = new XYChartBuilder()
                .width(1000)
                .height(600)
                .title(title)
                .xAxisTitle(xTitle)
                .yAxisTitle(yTitle)
                .build();
        style(chart.getStyler());
        withoutOverlaps().forEach((line, points) -> draw(chart, line, points).setLineStyle(SOLID));
        references.forEach((line, points) -> draw(chart, line, points)
                .setMarker(SeriesMarkers.NONE)
                .setLineStyle(DASHED)
                .setLineColor(GREY));
        ChartEncoder.saveChart(chart, folder.resolve(name + ".png").toString(), "png");
    }

    /** Merges lines that would hide one another into one line, which bears all their names. */
    private Map<String, SortedMap<Double, Double>> withoutOverlaps() {
        Map<SortedMap<Double, Double>, String> names = new LinkedHashMap<>();
        measured.forEach((line, points) -> names.merge(
                names.keySet().stream()
                        .filter(drawn -> coincide(drawn, points))
                        .findFirst()
                        .orElse(points),
                line,
                (first, second) -> first + ",\n" + second));
        return ImmutableBiMap.copyOf(names).inverse();
    }

    private static boolean coincide(Map<Double, Double> one, Map<Double, Double> other) {
        return one.keySet().equals(other.keySet())
                && one.entrySet().stream()
                        .allMatch(point -> DoubleMath.fuzzyEquals(
                                point.getValue(),
                                other.getOrDefault(point.getKey(), 0.0),
                                Math.max(0.001, point.getValue() / 500)));
    }

    private static XYSeries draw(XYChart chart, String line, SortedMap<Double, Double> points) {
        return chart.addSeries(line, List.copyOf(points.keySet()), List.copyOf(points.values()));
    }

    private void style(XYStyler styler) {
        styler.setLocale(Locale.ROOT)
                .setDecimalPattern("#,##0.###")
                .setSeriesColors(COLOURS)
                .setChartBackgroundColor(Color.WHITE)
                .setChartPadding(20)
                .setChartTitleFont(FONT.deriveFont(Font.BOLD, 18))
                .setLegendFont(FONT)
                .setLegendBorderColor(Color.WHITE)
                .setPlotBorderVisible(false)
                .setMarkerSize(9);
        styler.setAxisTitleFont(FONT)
                .setAxisTickLabelsFont(FONT.deriveFont(13f))
                .setAxisTickMarksColor(GREY)
                .setPlotGridLinesColor(FAINT)
                .setPlotGridLinesStroke(new BasicStroke(1))
                .setXAxisLogarithmic(logX)
                .setYAxisMin(0.0);
    }
}
