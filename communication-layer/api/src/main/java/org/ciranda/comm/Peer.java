package org.ciranda.comm;

/**
 * A node or a client. The sender of a message has proved its id and site; a peer named inside a message is hearsay.
 *
 * @param address where it listens; empty for a client, which is reached only over links that it opened
 */
public record Peer(Id id, Id site, String address) {
    /** Whichever node of the grid listens at an address. */
    public static Peer at(String address) {
        return new Peer(Id.ZERO, Id.ZERO, address);
    }

    /** Whether a message meant for this peer may go to the one that has proved to be {@code actual}. */
    public boolean matches(Peer actual) {
        return id.equals(Id.ZERO) || (id.equals(actual.id) && site.equals(actual.site));
    }

    public boolean isClient() {
        return address.isEmpty();
    }

    @Override
    public String toString() {
        return id.brief() + (isClient() ? "" : "@" + address);
    }
}
