package org.ciranda.comm;

/**
 * A record that peers exchange. Give it a {@link Tag}. Its components are its binary form, so they never change their
 * types or their order, but their names may change and more may be {@link Added}.
 *
 * <p>A component is a boolean, {@code int}, {@code long}, {@code double}, {@code String}, {@link Bytes}, {@link Id}, enum,
 * {@code List}, {@code Optional}, record, or sealed interface of records.
 */
public interface Message {
    /** The most that one message may take: the largest input and checkpoint together, and room to spare. */
    int MAX_BYTES = 96 << 20;

    /** A message, such as a heartbeat, that overtakes others and so never waits behind a large value. So does its reply. */
    interface Urgent extends Message {}
}
