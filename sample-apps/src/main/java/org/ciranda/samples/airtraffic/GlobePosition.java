package org.ciranda.samples.airtraffic;

import static java.lang.StrictMath.asin;
import static java.lang.StrictMath.atan2;
import static java.lang.StrictMath.cos;
import static java.lang.StrictMath.sin;
import static java.lang.StrictMath.sqrt;
import static java.lang.StrictMath.toDegrees;
import static java.lang.StrictMath.toRadians;

/** A point on the globe as a unit vector. StrictMath makes every node compute the same bits. */
record GlobePosition(double x, double y, double z) {
    static final double EARTH_RADIUS_KM = 6371;

    static GlobePosition of(double latitude, double longitude) {
        double north = toRadians(latitude);
        double east = toRadians(longitude);
        return new GlobePosition(cos(north) * cos(east), cos(north) * sin(east), sin(north));
    }

    double latitude() {
        return toDegrees(atan2(z, sqrt(x * x + y * y)));
    }

    double longitude() {
        return toDegrees(atan2(y, x));
    }

    double kmTo(GlobePosition other) {
        double dx = x - other.x;
        double dy = y - other.y;
        double dz = z - other.z;
        double chord = sqrt(dx * dx + dy * dy + dz * dz);
        return 2 * EARTH_RADIUS_KM * asin(Math.min(1, chord / 2));
    }

    /** The point {@code km} along the great circle to {@code other}, which is {@code totalKm} away. */
    GlobePosition toward(GlobePosition other, double km, double totalKm) {
        double angle = sin(totalKm / EARTH_RADIUS_KM);
        double here = sin((totalKm - km) / EARTH_RADIUS_KM) / angle;
        double there = sin(km / EARTH_RADIUS_KM) / angle;
        return new GlobePosition(here * x + there * other.x, here * y + there * other.y, here * z + there * other.z);
    }
}
