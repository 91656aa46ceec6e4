/**
 * The {@code jxta} transport. It uses JXTA's message transport alone. It starts no peer group, because a group's
 * services would answer peers before any handshake, use multicast, and write files.
 */
@NullMarked
package org.ciranda.internal.jxta;

import org.jspecify.annotations.NullMarked;
