package org.ciranda.internal.node;

import java.util.List;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.BlobFiles;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Budgets;
import org.ciranda.internal.storage.Storage;
import org.ciranda.task.policy.Policies;

/**
 * All that a peer's core knows of the world besides its transport. A real node supplies threads and files; the
 * simulator, one heap of events.
 *
 * @param blobIo for blobs' files, so that they never hold up a log. Each keeps order, and they may work side by side
 */
public record Environment(
        Loop loop,
        RandomGenerator random,
        Storage storage,
        BlobFiles blobs,
        List<BlockingIo> blobIo,
        BlockingIo io,
        Policies policies,
        EventSink events,
        Budgets budgets) {}
