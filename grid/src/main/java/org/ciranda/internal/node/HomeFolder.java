package org.ciranda.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.internal.storage.DiskStorage;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.Storage;

/**
 * A folder of keys and nodes' state. Several machines may share or clone it. Every method blocks.
 *
 * <pre>
 * site.invite   the invite that commands use by default
 * grid.key      only where the grid was made, as is
 * sites.list    the sites that it has admitted
 * nodes/        a {@link NodeFolder} for each site, machine and node
 * </pre>
 */
public record HomeFolder(Path folder) {
    private static final String INVITE = "site.invite";
    static final FileFormat KEY_FORMAT = new FileFormat("CKEY", 2, 1);

    /** {@code CIRANDA_HOME}, or else {@code ~/.ciranda}. */
    public static HomeFolder standard() {
        String given = System.getenv("CIRANDA_HOME");
        return new HomeFolder(
                given == null || given.isEmpty()
                        ? Path.of(System.getProperty("user.home"), ".ciranda")
                        : Path.of(given));
    }

    /** Makes a grid and its first site. */
    public InviteData init(String siteName, String transport, String overlay) throws IOException {
        if (invite().isPresent()) {
            throw new IOException(folder + " belongs to a grid already; give another home for a new one");
        }
        InviteData invite = new GridAuthority(this).createGrid(siteName, transport, overlay);
        adopt(invite);
        return invite;
    }

    /** Keeps an invite as this home's own, unless it has one. */
    public void adopt(InviteData invite) throws IOException {
        if (files().size(INVITE) == 0) {
            files().replace(INVITE, (invite.text() + "\n").getBytes(UTF_8));
        }
    }

    public Optional<InviteData> invite() throws IOException {
        try {
            return files().size(INVITE) == 0
                    ? Optional.empty()
                    : Optional.of(InviteData.parse(new String(files().read(INVITE), UTF_8)));
        } catch (IllegalArgumentException e) {
            throw new IOException(folder.resolve(INVITE) + " cannot be used: " + e.getMessage(), e);
        }
    }

    /** Notes where a client has found the grid. */
    void remember(InviteData invite, List<String> addresses) throws IOException {
        Storage storage =
                new DiskStorage(folder.resolve(NodeFolder.PARENT).resolve(NodeFolder.prefix(invite) + "clients"));
        if (!KnownPeers.read(storage).equals(addresses)) {
            KnownPeers.write(storage, addresses);
        }
    }

    /** An invite's addresses, and those that this home's nodes have had or seen. */
    public List<String> addresses(InviteData invite) throws IOException {
        Set<String> addresses = new LinkedHashSet<>(invite.addresses());
        String prefix = NodeFolder.prefix(invite);
        for (String name : files().list(NodeFolder.PARENT)) {
            if (name.startsWith(prefix)) {
                addresses.addAll(KnownPeers.read(
                        new DiskStorage(folder.resolve(NodeFolder.PARENT).resolve(name))));
            }
        }
        return List.copyOf(addresses);
    }

    Storage files() {
        return new DiskStorage(folder);
    }
}
