/**
 * Jobs' logs. A log has all that a job's keeper has decided, in order: results, events and a new keeper's state are read
 * from it. A transient job's log is in memory. A durable job's is a {@linkplain org.ciranda.internal.raft Raft} log, whose
 * members are the job's holders and whose leader is its keeper. Used on the loop alone.
 */
@NullMarked
package org.ciranda.internal.jobstore;

import org.jspecify.annotations.NullMarked;
