package org.ciranda.internal.protocol;

import java.util.List;

/**
 * Some committed entries, in order.
 *
 * @param next the position to read on from
 * @param lastTerm the term of the entry before that
 */
public record LogEntryPage(List<LogEntry> entries, long next, long lastTerm) {}
