package org.ciranda.samples.airtraffic;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A square of the airspace, given by its south-west corner and its side, in degrees. */
public record Sector(int south, int west, int degrees) implements Serializable {
    static Sector containing(double latitude, double longitude, int degrees) {
        int row = Math.min((int) ((latitude + 90) / degrees), 180 / degrees - 1);
        int column = (int) ((longitude + 180) / degrees) % (360 / degrees);
        return new Sector(row * degrees - 90, column * degrees - 180, degrees);
    }

    static Sector containing(Airport airport, int degrees) {
        return containing(airport.latitude(), airport.longitude(), degrees);
    }

    GlobePosition centre() {
        return GlobePosition.of(south + degrees / 2.0, west + degrees / 2.0);
    }

    /** The sectors that share a side or a corner with this one, across the 180th meridian too. */
    List<Sector> neighbours() {
        var neighbours = new ArrayList<Sector>(8);
        for (int latitude = south - degrees; latitude <= south + degrees; latitude += degrees) {
            for (int longitude = west - degrees; longitude <= west + degrees; longitude += degrees) {
                if (latitude >= -90 && latitude < 90 && (latitude != south || longitude != west)) {
                    neighbours.add(new Sector(latitude, Math.floorMod(longitude + 180, 360) - 180, degrees));
                }
            }
        }
        return neighbours;
    }

    /** The south-west corner, as in {@code 41N 87W}. */
    @Override
    public String toString() {
        return Math.abs(south) + (south < 0 ? "S " : "N ") + Math.abs(west) + (west < 0 ? "W" : "E");
    }
}
