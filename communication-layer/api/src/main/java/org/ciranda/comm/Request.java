package org.ciranda.comm;

/**
 * A message that expects a reply. When none comes it may or may not have been handled, so handlers are idempotent.
 *
 * @param <R> the reply's record
 */
@SuppressWarnings("UnusedTypeParameter") // It types the reply, and the messenger reads it to decode one.
public interface Request<R extends Record> extends Message {}
