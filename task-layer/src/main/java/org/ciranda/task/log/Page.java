package org.ciranda.task.log;

import java.util.List;

/**
 * Some committed entries, in order.
 *
 * @param next the position to read on from
 */
public record Page(List<Entry> entries, long next) {}
