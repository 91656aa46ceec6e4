package org.ciranda.monitor;

import java.awt.AWTError;
import java.awt.Toolkit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.swing.SwingUtilities;

/** Waits for the Swing thread from another, and throws there what the work threw. */
final class SwingThread {
    private SwingThread() {}

    static <T> T call(Supplier<T> work) {
        try {
            Toolkit.getDefaultToolkit();
        } catch (AWTError | UnsatisfiedLinkError e) {
            throw new MonitorException("The monitor cannot reach the display: " + e.getMessage());
        }
        return join(CompletableFuture.supplyAsync(work, SwingUtilities::invokeLater));
    }

    static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
