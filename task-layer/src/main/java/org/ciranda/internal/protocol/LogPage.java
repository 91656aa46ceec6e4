package org.ciranda.internal.protocol;

import java.util.List;

/**
 * Some committed entries, in order.
 *
 * @param next the position to read on from
 */
public record LogPage(List<LogEntry> entries, long next) {}
