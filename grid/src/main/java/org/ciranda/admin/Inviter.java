package org.ciranda.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Invite;
import org.ciranda.Node;
import org.ciranda.admin.IssuedInvite.AddressSource;
import org.ciranda.internal.node.Addresses;
import org.ciranda.internal.node.InviteData;
import org.ciranda.internal.storage.DiskStorage;
import org.ciranda.internal.storage.Storage;

/**
 * Makes invites for other machines. It asks the grid for its nodes' addresses, and works too if no node answers. An
 * invite lists the {@linkplain GridAccess#peer peers that were given} first.
 */
public final class Inviter {
    private static final int MOST_ADDRESSES = 8;

    private final GridAccess access;

    public Inviter(GridAccess access) {
        this.access = access;
    }

    /** An invite to this site. A machine that holds it is trusted as this one is. */
    public IssuedInvite inviteOwnSite() {
        return issue(Home.toData(access.invite()));
    }

    /**
     * Admits a guest site, and passes its invite to {@code deliver}. A name can be admitted only once. So the home keeps
     * the invite until {@code deliver} returns: if that throws, calling this again delivers an invite to the same site.
     *
     * <pre>{@code
     * inviter.inviteGuest("physics", issued -> issued.save(Path.of("physics.invite")));
     * }</pre>
     *
     * @throws FileException unless the home made the grid
     */
    public void inviteGuest(String site, Consumer<IssuedInvite> deliver) {
        Storage files = new DiskStorage(access.home().folder());
        String unsent = "unsent/" + Hashing.sha256().hashString(site.toLowerCase(Locale.ROOT), UTF_8) + ".invite";
        try {
            if (files.size(unsent) == 0) {
                files.replace(unsent, access.home().admit(site).text().getBytes(UTF_8));
            }
            deliver.accept(issue(InviteData.parse(new String(files.read(unsent), UTF_8))));
            files.delete(unsent);
        } catch (IOException e) {
            throw new FileException(e);
        }
    }

    private IssuedInvite issue(InviteData invite) {
        Invite own = access.invite();
        List<String> known = access.home().knownAddresses(own);
        if (known.isEmpty() && access.peers().isEmpty()) {
            String expected =
                    Addresses.parse(FileException.get(Addresses::ownHost)).toString();
            return issue(invite, Stream.of(expected), AddressSource.EXPECTED);
        }
        try (Grid client = access.builder().connect()) {
            // A guest can lie about who is in the grid, so guests must not crowd our own nodes out.
            Stream<String> live = client.nodes().stream()
                    .sorted(Comparator.comparing(node -> !node.site().equals(own.site())))
                    .map(Node::address);
            return issue(invite, live, AddressSource.LIVE);
        } catch (GridException unreachable) {
            return issue(invite, known.stream(), AddressSource.LAST_KNOWN);
        }
    }

    private IssuedInvite issue(InviteData invite, Stream<String> found, AddressSource source) {
        List<String> addresses = Stream.concat(access.peers().stream(), found)
                .limit(MOST_ADDRESSES)
                .toList();
        return new IssuedInvite(Home.toInvite(invite.at(addresses)), source);
    }
}
