package org.ciranda.task.node;

import java.util.random.RandomGenerator;
import org.ciranda.comm.Loop;
import org.ciranda.task.EventSink;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.store.ChunkStore;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;

/**
 * All that a peer's core knows of the world besides its transport. A real node supplies threads and files; the
 * simulator, one heap of events.
 *
 * @param chunks in {@code storage}
 */
public record World(
        Loop loop,
        RandomGenerator random,
        Storage storage,
        ChunkStore chunks,
        Offload offload,
        Policies policies,
        EventSink events) {}
