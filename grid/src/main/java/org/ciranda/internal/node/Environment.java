package org.ciranda.internal.node;

import java.util.random.RandomGenerator;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Budgets;
import org.ciranda.internal.storage.Storage;
import org.ciranda.task.policy.Policies;

/**
 * All that a peer's core knows of the world besides its transport. A real node supplies threads and files; the
 * simulator, one heap of events.
 *
 * @param chunks in {@code storage}
 */
public record Environment(
        Loop loop,
        RandomGenerator random,
        Storage storage,
        ChunkStore chunks,
        BlockingIo io,
        Policies policies,
        EventSink events,
        Budgets budgets) {}
