package org.ciranda.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import javax.imageio.ImageIO;
import org.ciranda.history.History;
import org.ciranda.history.testing.SampleGrid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a program that has no display, as on a server. */
class NoDisplayIT {
    @TempDir
    Path home;

    public static void main(String[] arguments) {
        Path home = Path.of(arguments[0]);
        try (History history = History.open(home.resolve("history.db"))) {
            history.onEvents(new SampleGrid(6, Instant.now()).job("j", "air traffic", "lwsr", 150));
            Monitor.screenshot(history, home.resolve("job.png"));
            Monitor.open(history).close();
        } catch (MonitorException e) {
            System.out.print(e.getMessage());
        }
    }

    @Test
    void theWindowIsRefusedButAScreenshotIsTaken() throws Exception {
        Process program = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Djava.awt.headless=true",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        NoDisplayIT.class.getName(),
                        home.toString())
                .redirectError(home.resolve("errors").toFile())
                .start();

        assertThat(new String(program.getInputStream().readAllBytes(), UTF_8))
                .as(Files.readString(home.resolve("errors")))
                .isEqualTo("The monitor needs a display, and there is none");
        BufferedImage image = ImageIO.read(home.resolve("job.png").toFile());
        int stolen = SwingThread.call(() -> {
            MonitorTheme.LIGHT.install();
            return ThemeColor.STOLEN.toAwt().getRGB();
        });
        int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        assertThat(Arrays.stream(pixels).filter(pixel -> pixel == stolen).count())
                .as("more than the legend's square")
                .isGreaterThan(2000);
    }
}
