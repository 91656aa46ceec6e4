package org.ciranda.internal.storage;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Passes on only a few pieces of work at a time, and holds the others back. So other work never waits behind a long queue of
 * them, and what they read cannot pile up in the heap. Used on the loop.
 */
public final class ThrottledIo implements BlockingIo {

    private static final int MAX_UNDER_WAY = 4;

    private final BlockingIo io;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int underWay;

    public ThrottledIo(BlockingIo io) {
        this.io = io;
    }

    @Override
    public <T> void call(Work<T> work, Consumer<T> done, Consumer<IOException> failed) {
        waiting.add(() -> io.call(work, afterFinishing(done), afterFinishing(failed)));
        startNext();
    }

    private <T> Consumer<T> afterFinishing(Consumer<T> callback) {
        return outcome -> {
            underWay--;
            startNext();
            callback.accept(outcome);
        };
    }

    private void startNext() {
        if (underWay < MAX_UNDER_WAY && !waiting.isEmpty()) {
            underWay++;
            waiting.remove().run();
        }
    }
}
