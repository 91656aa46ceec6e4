package org.ciranda.monitor;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.swing.SwingUtilities;
import org.ciranda.event.Event;
import org.ciranda.event.Event.JobEnded;
import org.ciranda.history.History;
import org.ciranda.history.TaskQuery;
import org.ciranda.history.testing.SampleGrid;

/**
 * Measures how the history and the monitor cope with a job of a million tasks.
 * docs/reference/performance.md has the commands.
 *
 * <p>Arguments: {@code fill} or {@code open}, and an SQLite file or a MySQL URL.
 */
public final class MillionTasks {
    private static final int TASKS = 1_000_000;

    private MillionTasks() {}

    public static void main(String[] arguments) throws Exception {
        String place = arguments[1];
        try (History history =
                place.startsWith("jdbc:") ? History.open(place, Path.of("target")) : History.open(Path.of(place))) {
            history.check();
            if (arguments[0].equals("fill")) {
                fill(history);
            } else {
                open(history);
            }
        }
    }

    private static void fill(History history) {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long cpu = system.getProcessCpuTime();
        long began = System.nanoTime();
        List<Event> batch = new ArrayList<>();
        new SampleGrid(8, Instant.now().minus(Duration.ofDays(1)))
                .job("million", "A million tasks", "lwsr", TASKS, event -> {
                    batch.add(event);
                    if (batch.size() == 10_000 || event instanceof JobEnded) {
                        history.onEvents(batch);
                        batch.clear();
                        if (!history.flush(Duration.ofMinutes(1))) {
                            throw new IllegalStateException("The database does not take the events");
                        }
                    }
                });
        System.out.printf(
                "Recorded %,.0f tasks a second, with %.0f microseconds of this process's CPU for each%n",
                TASKS / secondsSince(began), (system.getProcessCpuTime() - cpu) / 1e3 / TASKS);
    }

    private static void open(History history) throws Exception {
        long began = System.nanoTime();
        try (Monitor monitor = Monitor.open(history)) {
            System.out.printf("The window appeared in %.2f s%n", secondsSince(began));
            MainView view = (MainView) monitor.frame().getContentPane();
            time("The job opened, with its timeline,", view, () -> {});
            System.out.printf("Together, %.2f s%n", secondsSince(began));
            time("Its tasks opened", view, () -> view.tabs().setSelectedIndex(1));
        }
        long sorting = System.nanoTime();
        history.tasks("million", new TaskQuery(null, "", TaskQuery.Order.TOOK, true), 0, 600);
        System.out.printf("They were sorted by time in %.2f s%n", secondsSince(sorting));
    }

    /** From an action until all its queries are answered and the window is painted. */
    private static void time(String what, MainView view, Runnable action) throws Exception {
        long began = System.nanoTime();
        SwingUtilities.invokeAndWait(action);
        SwingThread.call(() -> view.queries().answered()).join();
        SwingUtilities.invokeAndWait(() -> view.paintImmediately(view.getBounds()));
        System.out.printf("%s in %.2f s%n", what, secondsSince(began));
    }

    private static double secondsSince(long began) {
        return (System.nanoTime() - began) / 1e9;
    }
}
