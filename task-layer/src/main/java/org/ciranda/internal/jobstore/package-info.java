/**
 * A durable job's log, on the disks of up to five holders. The protocol is Raft (Ongaro 2014) with pre-votes and
 * one-at-a-time changes of membership: a term is an epoch, and the leader is the job's keeper.
 *
 * <p>Two things are particular to jobs, and are why no Raft library serves. The log is never compacted or held in
 * memory, since it is where the inputs and results live. And it ends: once its last entry is committed the holders
 * {@linkplain org.ciranda.task.holder.Seal seal} it, and a finished job costs no timer and no message.
 */
@NullMarked
package org.ciranda.internal.jobstore;

import org.jspecify.annotations.NullMarked;
