package org.ciranda.samples.airtraffic;

import java.awt.Color;
import java.awt.Font;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A map in a picture's frame, with coastlines and borders. The picture's text must have been added already. */
final class MapCanvas {
    private static final int KM_IN_SEGMENT = 400;

    private final Picture picture;
    private final Rectangle2D frame;
    private final MapProjection projection;
    private final List<Shape> countries;
    private final List<Shape> lakes;
    /** What a label must not cover. */
    private final List<Rectangle2D> taken = new ArrayList<>();

    private final Map<Place, Point2D> badges = new HashMap<>();

    MapCanvas(Picture picture, Collection<GlobePosition> toShow) {
        this.picture = picture;
        this.frame = picture.frame();
        this.projection = new MapProjection(toShow, frame);
        picture.graphics.clip(frame);
        picture.fill(frame, picture.palette.sea());
        this.countries = inFrame(Outlines.COUNTRIES);
        this.lakes = inFrame(Outlines.LAKES);
        countries.forEach(country -> picture.fill(country, picture.palette.land()));
        lakes.forEach(lake -> picture.fill(lake, picture.palette.sea()));
        drawBorders(picture.palette.border());
    }

    void drawBorders(Color colour) {
        Stream.concat(countries.stream(), lakes.stream()).forEach(outline -> picture.stroke(outline, colour, 0.8));
    }

    private List<Shape> inFrame(List<Path2D> outlines) {
        return outlines.stream()
                .map(projection::project)
                .filter(outline -> outline.getBounds2D().intersects(frame))
                .toList();
    }

    static Shape disc(double x, double y, double radius) {
        return new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
    }

    static Picture.Key hubKey(Picture picture, String caption, double radius, Color colour) {
        return new Picture.Key(caption, box -> picture.fill(disc(box.getCenterX(), box.getCenterY(), radius), colour));
    }

    static Picture.Key sectorKey(Picture picture, String caption, Color colour) {
        return new Picture.Key(caption, box -> picture.stroke(box, colour, 2));
    }

    void shade(Sector sector, Color colour) {
        picture.fill(projection.box(sector), colour);
    }

    void outline(Sector sector, Color colour) {
        picture.stroke(projection.box(sector), colour, 2);
    }

    void hub(Airport airport, double radius, Color colour) {
        Point2D at = projection.point(airport.position());
        picture.fill(disc(at.getX(), at.getY(), radius + 1), picture.palette.background());
        picture.fill(disc(at.getX(), at.getY(), radius), colour);
    }

    /** Draws the great circles from each point to the next. */
    void route(List<GlobePosition> points, Color colour, double thickness) {
        var path = new Path2D.Double();
        double longitude = points.get(0).longitude();
        path.moveTo(longitude, points.get(0).latitude());
        for (int leg = 1; leg < points.size(); leg++) {
            GlobePosition from = points.get(leg - 1);
            GlobePosition to = points.get(leg);
            int segments = (int) Math.ceil(from.kmTo(to) / KM_IN_SEGMENT);
            for (int i = 1; i <= segments; i++) {
                GlobePosition next = from.moved(from.headingTo(to), from.kmTo(to) * i / segments);
                longitude += MapProjection.eastOf(longitude, next.longitude());
                path.lineTo(longitude, next.latitude());
            }
        }
        picture.stroke(projection.project(path), colour, thickness);
    }

    /** Keeps labels off a point. */
    void reserve(GlobePosition position) {
        Point2D at = projection.point(position);
        taken.add(disc(at.getX(), at.getY(), 4).getBounds2D());
    }

    void reserve(Sector sector) {
        taken.add(projection.box(sector));
    }

    /** Writes a number on a sector's square or an airport's disc. If another's is there, it stands aside on a line. */
    void badge(Place place, int number, Color colour) {
        Point2D at = projection.point(GlobePosition.of(place));
        Point2D centre = Stream.concat(
                        Stream.of(at), Stream.of(45, 90, 135, 0, 180, 270).map(degrees -> aside(at, degrees)))
                .filter(point -> badges.values().stream().noneMatch(other -> other.distance(point) < 17))
                .findFirst()
                .orElse(at);
        badges.put(place, centre);
        Shape shape = disc(centre.getX(), centre.getY(), 10);
        if (place instanceof Sector sector) {
            Rectangle2D least = disc(centre.getX(), centre.getY(), 9).getBounds2D();
            shape = centre.equals(at) ? projection.box(sector).createUnion(least) : least;
        }
        taken.add(shape.getBounds2D());
        picture.stroke(new Line2D.Double(centre.equals(at) ? at : between(at, centre), centre), colour, 2);
        picture.fill(shape, colour);
        picture.stroke(shape, picture.palette.background(), 1);
        Font font = picture.font.deriveFont(Font.BOLD, 13f);
        String text = Integer.toString(number);
        picture.write(text, font, Color.WHITE, centre.getX() - picture.widthOf(text, font) / 2.0, centre.getY() + 5);
    }

    /** @param degrees clockwise from the east */
    private static Point2D aside(Point2D at, int degrees) {
        double angle = Math.toRadians(degrees);
        return new Point2D.Double(at.getX() + 36 * Math.cos(angle), at.getY() + 36 * Math.sin(angle));
    }

    /** Where a line starts, so that it does not cross the number on a badge. */
    private static Point2D between(Point2D at, Point2D centre) {
        return new Point2D.Double((3 * at.getX() + centre.getX()) / 4, (3 * at.getY() + centre.getY()) / 4);
    }

    /**
     * Puts a label beside a hub, unless earlier labels have taken every side. That of a hub in trouble is inverted, so
     * that it stands out, and may stand further off on a line.
     */
    void label(Airport hub, String text, boolean inTrouble) {
        Palette palette = picture.palette;
        Font font = picture.font.deriveFont(Font.BOLD, picture.font.getSize() - 2f);
        Point2D at = badges.getOrDefault(hub, projection.point(hub.position()));
        (inTrouble ? Stream.of(12, 36) : Stream.of(12))
                .flatMap(gap -> boxesAround(at, gap, picture.widthOf(text, font) + 8, font.getSize() + 6))
                .filter(box -> frame.contains(box) && taken.stream().noneMatch(box::intersects))
                .findFirst()
                .ifPresent(box -> {
                    taken.add(box);
                    var nearest = new Point2D.Double(
                            Math.max(box.getMinX(), Math.min(at.getX(), box.getMaxX())),
                            Math.max(box.getMinY(), Math.min(at.getY(), box.getMaxY())));
                    if (nearest.distance(at) > 20) {
                        picture.stroke(new Line2D.Double(between(at, nearest), nearest), palette.text(), 1);
                    }
                    picture.fill(box, inTrouble ? palette.text() : Palette.faded(palette.background(), 0.8));
                    Color colour = inTrouble ? palette.background() : palette.text();
                    picture.write(text, font, colour, box.getX() + 4, box.getCenterY() + 0.36 * font.getSize());
                });
    }

    /** The best side first. */
    private static Stream<Rectangle2D> boxesAround(Point2D at, double gap, double width, double height) {
        return Stream.of(
                        new Point2D.Double(gap, -height / 2),
                        new Point2D.Double(-gap - width, -height / 2),
                        new Point2D.Double(-width / 2, -gap - height),
                        new Point2D.Double(-width / 2, gap),
                        new Point2D.Double(gap, gap / 2),
                        new Point2D.Double(gap, -gap / 2 - height),
                        new Point2D.Double(-gap - width, gap / 2),
                        new Point2D.Double(-gap - width, -gap / 2 - height))
                .map(side -> new Rectangle2D.Double(at.getX() + side.x, at.getY() + side.y, width, height));
    }
}
