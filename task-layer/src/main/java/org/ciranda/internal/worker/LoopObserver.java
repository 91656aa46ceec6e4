package org.ciranda.internal.worker;

import org.ciranda.comm.Loop;

/** Forwards a run's calls, from any thread, to an observer on the loop. */
record LoopObserver(Loop loop, TaskRunner.Observer observer) implements TaskRunner.Observer {
    @Override
    public void status(TaskRunner.Status status) {
        loop.execute(() -> observer.status(status));
    }

    @Override
    public void waiting(boolean waiting) {
        loop.execute(() -> observer.waiting(waiting));
    }
}
