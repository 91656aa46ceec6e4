package org.ciranda.internal.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.HexFormat;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;

/** Names a job throughout the grid, as 16 hex digits. */
public record JobId(long value) {
    /** These last bits are its site's, so that no site can take another's job's id. */
    private static final long SITE_BITS = (1 << 20) - 1;

    public static JobId random(Id site, RandomGenerator random) {
        return new JobId((random.nextLong() & ~SITE_BITS) | (site.low() & SITE_BITS));
    }

    public boolean belongsTo(Id site) {
        return ((value ^ site.low()) & SITE_BITS) == 0;
    }

    /** Its place on the ring. The job's holders are the first nodes of its site from there. */
    public Id key() {
        return new Id(value, 0, 0);
    }

    public static JobId parse(String text) {
        checkArgument(text.matches("\\p{XDigit}{16}"), "\"%s\" is not a job's id, which has 16 hex digits", text);
        return new JobId(HexFormat.fromHexDigitsToLong(text));
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(value);
    }
}
