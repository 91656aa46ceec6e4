package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Calls that overlap with a job's or a grid's end. */
class SubmitTest {
    private static final AtomicInteger ENCODINGS = new AtomicInteger();

    /** Takes longer to serialize than a job waits for a further input. */
    private static final class Slow implements Serializable {
        private static final long serialVersionUID = 1;

        private void writeObject(ObjectOutputStream out) throws IOException {
            assertThat(ENCODINGS.incrementAndGet()).isOne();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2_500));
            out.defaultWriteObject();
        }
    }

    @Test
    void anInputThatIsSlowToEncodeIsEncodedOnceAndRuns() {
        try (Grid grid = Grid.local()) {
            RemoteFunction<Slow, String> function = grid.job("slow").function(input -> "ran");

            assertThat(function.submit(new Slow()).join()).isEqualTo("ran");
        }
    }

    @Test
    void closingAGridEndsTheCallsThatWaitForIt() throws InterruptedException {
        Grid grid = Grid.local();
        CountDownLatch asking = new CountDownLatch(16);
        ExecutorService askers = Executors.newCachedThreadPool();
        for (int i = 0; i < 16; i++) {
            var unused = askers.submit(() -> {
                while (true) {
                    grid.jobs();
                    asking.countDown();
                }
            });
        }
        asking.await();

        grid.close();

        askers.shutdown();
        assertThat(askers.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }
}
