package org.ciranda.samples.airtraffic;

import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;

/** Fits some sectors into a frame, on an equirectangular projection that is true to scale at their middle. */
final class MapProjection {
    private static final int MARGIN_DEGREES = 2;

    private final Rectangle2D frame;
    private final double middleLatitude;
    private final double middleLongitude;
    private final double pixelsPerLatitude;
    private final double pixelsPerLongitude;

    /** Longitudes are measured from {@code meridian}, so that a map may span the 180th. */
    MapProjection(Collection<Sector> sectors, double meridian, Rectangle2D frame) {
        var latitudes = new DoubleSummaryStatistics();
        var longitudes = new DoubleSummaryStatistics();
        for (Sector sector : sectors) {
            latitudes.accept(sector.south());
            latitudes.accept(sector.south() + sector.degrees());
            longitudes.accept(eastOf(meridian, sector.west()));
            longitudes.accept(eastOf(meridian, sector.west()) + sector.degrees());
        }
        this.frame = frame;
        middleLatitude = (latitudes.getMin() + latitudes.getMax()) / 2;
        middleLongitude = meridian + (longitudes.getMin() + longitudes.getMax()) / 2;
        double squeeze = Math.cos(Math.toRadians(middleLatitude));
        pixelsPerLatitude =
                Math.min(frame.getHeight() / span(latitudes), frame.getWidth() / span(longitudes) / squeeze);
        pixelsPerLongitude = pixelsPerLatitude * squeeze;
    }

    Point2D point(double latitude, double longitude) {
        return new Point2D.Double(
                frame.getCenterX() + eastOf(middleLongitude, longitude) * pixelsPerLongitude,
                frame.getCenterY() - (latitude - middleLatitude) * pixelsPerLatitude);
    }

    Point2D point(Airport airport) {
        return point(airport.latitude(), airport.longitude());
    }

    /** The sector in whole pixels, with a hairline left between it and its neighbours. */
    Rectangle2D box(Sector sector) {
        Point2D corner = point(sector.south() + sector.degrees(), sector.west());
        double left = Math.rint(corner.getX());
        double top = Math.rint(corner.getY());
        double right = Math.rint(corner.getX() + sector.degrees() * pixelsPerLongitude);
        double bottom = Math.rint(corner.getY() + sector.degrees() * pixelsPerLatitude);
        return new Rectangle2D.Double(left, top, right - left - 1, bottom - top - 1);
    }

    private static double span(DoubleSummaryStatistics degrees) {
        return degrees.getMax() - degrees.getMin() + 2 * MARGIN_DEGREES;
    }

    private static double eastOf(double meridian, double longitude) {
        return Math.IEEEremainder(longitude - meridian, 360);
    }
}
