package org.ciranda.comm;

/**
 * A record that peers exchange. Its simple name and its components are its {@linkplain org.ciranda.internal.wire.Wire
 * binary form}: changing either needs a new {@link #VERSION}.
 */
public interface Message {
    /** The wire protocol's version. Peers exchange it first, and talk only to their own. */
    int VERSION = 2;

    /** The most that one message may take: the largest input and checkpoint together, and room to spare. */
    int MAX_BYTES = 96 << 20;

    /** A sign of life, which overtakes other messages and so never waits for a large value. So does its reply. */
    interface Urgent extends Message {}
}
