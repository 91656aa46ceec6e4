/**
 * The {@code jxta} transport. It runs JXTA's message transport and starts no peer group, whose services would answer
 * strangers before any handshake, multicast, and keep files.
 */
@NullMarked
package org.ciranda.internal.jxta;

import org.jspecify.annotations.NullMarked;
