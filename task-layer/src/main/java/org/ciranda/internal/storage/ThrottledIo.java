package org.ciranda.internal.storage;

import java.io.IOException;
import java.util.function.Consumer;

/**
 * Passes on only a few pieces of work at a time, and holds the others back. So other work never waits behind a long queue of
 * them, and what they read cannot pile up in the heap. Used on the loop.
 */
public final class ThrottledIo implements BlockingIo {

    private final BlockingIo io;
    private final Throttle throttle = new Throttle();

    public ThrottledIo(BlockingIo io) {
        this.io = io;
    }

    @Override
    public <T> void call(Work<T> work, Consumer<T> done, Consumer<IOException> failed) {
        throttle.start(() -> io.call(work, afterFinishing(done), afterFinishing(failed)));
    }

    private <T> Consumer<T> afterFinishing(Consumer<T> callback) {
        return outcome -> {
            throttle.finished();
            callback.accept(outcome);
        };
    }
}
