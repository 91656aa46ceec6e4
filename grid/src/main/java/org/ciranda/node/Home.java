package org.ciranda.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.task.store.DiskStorage;
import org.ciranda.task.store.Format;
import org.ciranda.task.store.Storage;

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
public record Home(Path folder) {
    private static final String INVITE = "site.invite";
    static final Format KEY_FORMAT = new Format("CKEY", 1);

    /** {@code CIRANDA_HOME}, or else {@code ~/.ciranda}. */
    public static Home standard() {
        String given = System.getenv("CIRANDA_HOME");
        return new Home(
                given == null || given.isEmpty()
                        ? Path.of(System.getProperty("user.home"), ".ciranda")
                        : Path.of(given));
    }

    /** Makes a grid and its first site. */
    public Admission init(String siteName, String transport, String overlay) throws IOException {
        if (invite().isPresent()) {
            throw new IOException(folder + " belongs to a grid already; give another home for a new one");
        }
        Admission admission = new Founder(this).found(siteName, transport, overlay);
        adopt(admission);
        return admission;
    }

    /** Makes an invite this home's own, unless it has one. */
    public void adopt(Admission admission) throws IOException {
        if (files().size(INVITE) == 0) {
            files().replace(INVITE, (admission.text() + "\n").getBytes(UTF_8));
        }
    }

    public Optional<Admission> invite() throws IOException {
        try {
            return files().size(INVITE) == 0
                    ? Optional.empty()
                    : Optional.of(Admission.parse(new String(files().read(INVITE), UTF_8)));
        } catch (IllegalArgumentException e) {
            throw new IOException(folder.resolve(INVITE) + " cannot be used: " + e.getMessage(), e);
        }
    }

    /** Notes where a client has found the grid. */
    void remember(Admission admission, List<String> addresses) throws IOException {
        Storage storage =
                new DiskStorage(folder.resolve(NodeFolder.PARENT).resolve(NodeFolder.prefix(admission) + "clients"));
        if (!KnownPeers.read(storage).equals(addresses)) {
            KnownPeers.write(storage, addresses);
        }
    }

    /** An invite's addresses, and those that this home's nodes have had or seen. */
    public List<String> addresses(Admission admission) throws IOException {
        Set<String> addresses = new LinkedHashSet<>(admission.addresses());
        String prefix = NodeFolder.prefix(admission);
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
