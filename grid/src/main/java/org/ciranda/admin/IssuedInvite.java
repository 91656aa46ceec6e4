package org.ciranda.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import org.ciranda.Invite;
import org.ciranda.internal.storage.DiskStorage;

/** An invite that an {@link Inviter} has made, and where it got the invite's addresses. */
public record IssuedInvite(Invite invite, AddressSource addressSource) {
    /** How sure it is that a node answers at an invite's addresses. */
    public enum AddressSource {
        /** The grid answered, and listed its live nodes. */
        LIVE,
        /** No node answered, so they are the addresses that the home last knew. */
        LAST_KNOWN,
        /** No node has run yet, so the one address is where a node on this machine would listen. */
        EXPECTED
    }

    /**
     * Writes the invite to a file that only this user can read. Any file of that name is replaced.
     *
     * @throws FileException if the file cannot be written
     */
    public void save(Path file) {
        FileException.run(
                () -> new DiskStorage(Path.of("")).replace(file.toString(), (invite.text() + "\n").getBytes(UTF_8)));
    }
}
