package org.ciranda.internal.trust;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.internal.wire.Wire;

/**
 * The sites that the grid's key has admitted or expelled. It is signed, so anybody may pass it on, and it is the only
 * source of sites' names.
 *
 * @param signature of {@link #content}
 */
public record SiteList(long version, List<Site> sites, Bytes signature) {
    public record Site(Id id, String name, boolean expelled) {}

    private record Content(String purpose, long version, List<Site> sites) {}

    public static SiteList signed(long version, List<Site> sites, UnaryOperator<Bytes> signer) {
        return new SiteList(version, sites, signer.apply(new SiteList(version, sites, Bytes.EMPTY).content()));
    }

    public Bytes content() {
        return Bytes.wrap(Wire.encodeFixed(new Content("site list", version, sites)));
    }

    public Optional<Site> named(String name) {
        return sites.stream().filter(site -> site.name.equalsIgnoreCase(name)).findFirst();
    }
}
