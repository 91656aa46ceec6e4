package org.ciranda.internal.node;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.tls.Credential;
import org.ciranda.internal.tls.TlsIdentity;
import org.ciranda.internal.trust.SiteList;
import org.ciranda.internal.trust.SiteRegistry;
import org.ciranda.internal.wire.MalformedException;
import org.ciranda.internal.wire.Wire;

/**
 * What an invite holds: the site's key, and how to find its grid.
 *
 * <p>As text it is {@code ciranda-invite-2:} and then, in URL-safe Base64, this record and its CRC-32C.
 */
public record InviteData(
        Bytes gridCertificate,
        Credential site,
        String siteName,
        SiteList sites,
        String transport,
        String overlay,
        List<String> addresses) {
    private static final int VERSION = 2;
    private static final int LAST_FIXED_VERSION = 1;
    private static final String PREFIX = "ciranda-invite-";
    private static final Pattern TEXT = Pattern.compile(PREFIX + "(\\d{1,9}):([\\w-]*)");

    /** @throws IllegalArgumentException that says, of "it", what is wrong, and repeats none of the text */
    public static InviteData parse(String text) {
        // Mail and chat break long lines.
        Matcher found = TEXT.matcher(CharMatcher.whitespace().removeFrom(text));
        checkArgument(found.find(), "it is not a Ciranda invite");
        int version = Integer.parseInt(found.group(1));
        checkArgument(version <= VERSION, "it has format version %s, which needs a newer Ciranda", version);
        String code = found.group(2);
        byte[] bytes =
                code.length() % 4 == 1 ? new byte[0] : Base64.getUrlDecoder().decode(code);
        byte[] body = Arrays.copyOf(bytes, Math.max(0, bytes.length - Integer.BYTES));
        checkArgument(
                body.length > 0 && Arrays.equals(bytes, withChecksum(body)),
                "it is damaged or cut short; copy it again");
        try {
            return version <= LAST_FIXED_VERSION
                    ? Wire.decodeFixed(body, InviteData.class)
                    : Wire.decode(body, InviteData.class);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("it is damaged", e);
        }
    }

    public String text() {
        return PREFIX + VERSION + ":"
                + Base64.getUrlEncoder().withoutPadding().encodeToString(withChecksum(Wire.encode(this)));
    }

    public InviteData at(List<String> others) {
        return new InviteData(
                gridCertificate,
                site,
                siteName,
                sites,
                transport,
                overlay,
                others.stream().distinct().toList());
    }

    InviteData withSitesIfNewer(SiteList other) {
        return other.version() > sites.version()
                ? new InviteData(gridCertificate, site, siteName, other, transport, overlay, addresses)
                : this;
    }

    SiteRegistry.TrustAnchor trustAnchor() {
        return new SiteRegistry.TrustAnchor(
                sites, list -> Credential.isSignedBy(gridCertificate, list.content(), list.signature()));
    }

    TlsIdentity identity(Credential own) {
        return new TlsIdentity(gridCertificate, site.certificate(), own);
    }

    private static byte[] withChecksum(byte[] body) {
        return ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt(Hashing.crc32c().hashBytes(body).asInt())
                .array();
    }
}
