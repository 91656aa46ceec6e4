package org.ciranda.internal.storage;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.ciranda.internal.wire.MalformedException;

/** Runs work that blocks away from the loop, one piece at a time and in order, and brings the outcome back to it. */
public interface BlockingIo {
    <T> void call(Work<T> work, Consumer<T> done, Consumer<IOException> failed);

    default void run(Action action, Runnable done, Consumer<IOException> failed) {
        call(
                () -> {
                    action.run();
                    return true;
                },
                unused -> done.run(),
                failed);
    }

    @FunctionalInterface
    interface Work<T> {
        T get() throws IOException;
    }

    @FunctionalInterface
    interface Action {
        void run() throws IOException;
    }

    /** Runs the work on an executor that keeps order. */
    static BlockingIo to(Executor executor, Executor loop) {
        return new BlockingIo() {
            @Override
            public <T> void call(Work<T> work, Consumer<T> done, Consumer<IOException> failed) {
                executor.execute(() -> {
                    try {
                        T value = work.get();
                        loop.execute(() -> done.accept(value));
                    } catch (IOException e) {
                        loop.execute(() -> failed.accept(e));
                    } catch (MalformedException e) {
                        loop.execute(() -> failed.accept(new IOException("a file is damaged: " + e.getMessage(), e)));
                    } catch (RuntimeException | Error e) {
                        loop.execute(() -> failed.accept(new IOException(e.toString(), e)));
                    }
                });
            }
        };
    }
}
