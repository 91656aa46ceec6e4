package org.ciranda.samples.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.Grid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class GraphSamplesTest {
    @Test
    void kMeansMovesEachCentreToTheMeanOfItsPoints() {
        List<double[]> parts = List.of(new double[] {0, 0, 10, 10}, new double[] {0, 2, 12, 10}, new double[] {3, 1});
        try (Grid grid = Grid.local()) {
            assertThat(KMeans.fit(grid, parts, new double[][] {{0, 0}, {2, 2}, {99, 99}}))
                    .isDeepEqualTo(new double[][] {{1, 1}, {11, 10}, {99, 99}});
        }
    }

    @Test
    void thePipelineAddsUpTheWordsOfEveryFile(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a.txt"), "Ciranda, cirandinha, vamos todos cirandar");
        Files.writeString(folder.resolve("b.txt"), "Vamos dar a meia volta, volta e meia vamos dar");
        Files.writeString(folder.resolve("empty.txt"), "");
        try (Grid grid = Grid.local()) {
            assertThat(CommonWords.find(grid, folder))
                    .hasSize(10)
                    .startsWith("vamos 3", "dar 2", "meia 2", "volta 2", "a 1");
        }
    }
}
