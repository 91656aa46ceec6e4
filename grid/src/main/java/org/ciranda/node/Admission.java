package org.ciranda.node;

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
import org.ciranda.comm.tls.Credential;
import org.ciranda.comm.tls.Identity;
import org.ciranda.comm.wire.MalformedException;
import org.ciranda.comm.wire.Wire;
import org.ciranda.task.site.SiteList;
import org.ciranda.task.site.Sites;

/**
 * What an invite holds: the site's key, and how to find its grid.
 *
 * <p>As text it is {@code ciranda-invite-1:} and then, in URL-safe Base64, this record and its CRC-32C.
 */
public record Admission(
        Bytes gridCertificate,
        Credential site,
        String siteName,
        SiteList sites,
        String transport,
        String overlay,
        List<String> addresses) {
    private static final int VERSION = 1;
    private static final String PREFIX = "ciranda-invite-";
    private static final Pattern TEXT = Pattern.compile(PREFIX + "(\\d{1,9}):([\\w-]*)");

    /** @throws IllegalArgumentException that says, of "it", what is wrong, and repeats none of the text */
    public static Admission parse(String text) {
        // Mail and chat break long lines.
        Matcher found = TEXT.matcher(CharMatcher.whitespace().removeFrom(text));
        checkArgument(found.find(), "it is not a Ciranda invite");
        int version = Integer.parseInt(found.group(1));
        checkArgument(version == VERSION, "it has format version %s, which needs a newer Ciranda", version);
        String code = found.group(2);
        byte[] bytes =
                code.length() % 4 == 1 ? new byte[0] : Base64.getUrlDecoder().decode(code);
        byte[] body = Arrays.copyOf(bytes, Math.max(0, bytes.length - Integer.BYTES));
        checkArgument(
                body.length > 0 && Arrays.equals(bytes, withChecksum(body)),
                "it is damaged or cut short; copy it again");
        try {
            return Wire.decode(body, Admission.class);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("it is damaged", e);
        }
    }

    public String text() {
        return PREFIX + VERSION + ":"
                + Base64.getUrlEncoder().withoutPadding().encodeToString(withChecksum(Wire.encode(this)));
    }

    public Admission at(List<String> others) {
        return new Admission(
                gridCertificate,
                site,
                siteName,
                sites,
                transport,
                overlay,
                others.stream().distinct().toList());
    }

    Admission knowing(SiteList other) {
        return other.version() > sites.version()
                ? new Admission(gridCertificate, site, siteName, other, transport, overlay, addresses)
                : this;
    }

    Sites.Charter charter() {
        return new Sites.Charter(
                sites, list -> Credential.isSignedBy(gridCertificate, list.content(), list.signature()));
    }

    Identity identity(Credential own) {
        return new Identity(gridCertificate, site.certificate(), own);
    }

    private static byte[] withChecksum(byte[] body) {
        return ByteBuffer.allocate(body.length + Integer.BYTES)
                .put(body)
                .putInt(Hashing.crc32c().hashBytes(body).asInt())
                .array();
    }
}
