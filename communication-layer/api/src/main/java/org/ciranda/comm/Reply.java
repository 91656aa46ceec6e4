package org.ciranda.comm;

/** The way back to whoever sent a request. It may be kept, and used once on a later turn of the loop. */
public interface Reply<R extends Record> {
    void send(R reply);

    void refuse(String reason);
}
