package org.ciranda.task.run;

import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.task.Piece;

/** Brings what a run says, on any thread, to its observer on the loop. */
record OnLoop(Loop loop, Runner.Observer observer) implements Runner.Observer {
    @Override
    public void status(Runner.Status status) {
        loop.execute(() -> observer.status(status));
    }

    @Override
    public void checkpoint(Bytes state, Runnable stored) {
        loop.execute(() -> observer.checkpoint(state, stored));
    }

    @Override
    public void attach(Piece piece, LongConsumer stored) {
        loop.execute(() -> observer.attach(piece, stored));
    }

    @Override
    public void waiting(boolean waiting) {
        loop.execute(() -> observer.waiting(waiting));
    }
}
