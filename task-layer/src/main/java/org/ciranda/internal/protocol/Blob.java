package org.ciranda.internal.protocol;

import java.util.List;
import org.ciranda.comm.Bytes;

/**
 * Bytes of any length: a few that travel inline, or the SHA-256 of each of their chunks, which nodes fetch and cache.
 */
public record Blob(Bytes inline, List<Bytes> chunks) {}
