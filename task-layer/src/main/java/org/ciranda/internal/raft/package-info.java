/**
 * A log of opaque entries, replicated on the disks of a few nodes. The protocol is Raft (Ongaro 2014), with pre-votes and
 * one membership change at a time. A node may be a member of many groups, each with its own log. Used on the loop alone.
 *
 * <p>Two things differ from Raft libraries, and are why none of them serves. The log is not held in memory, since it may be
 * far larger than the heap. And a log can end: the group then stops, and costs no timer and no message.
 */
@NullMarked
package org.ciranda.internal.raft;

import org.jspecify.annotations.NullMarked;
