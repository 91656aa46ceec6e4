package org.ciranda.internal.worker;

import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.internal.protocol.AttachmentChunk;

/** Forwards a run's calls, from any thread, to an observer on the loop. */
record LoopObserver(Loop loop, TaskRunner.Observer observer) implements TaskRunner.Observer {
    @Override
    public void status(TaskRunner.Status status) {
        loop.execute(() -> observer.status(status));
    }

    @Override
    public void checkpoint(Bytes state, Runnable stored) {
        loop.execute(() -> observer.checkpoint(state, stored));
    }

    @Override
    public void attach(AttachmentChunk chunk, LongConsumer stored) {
        loop.execute(() -> observer.attach(chunk, stored));
    }

    @Override
    public void waiting(boolean waiting) {
        loop.execute(() -> observer.waiting(waiting));
    }
}
