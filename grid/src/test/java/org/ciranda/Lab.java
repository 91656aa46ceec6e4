package org.ciranda;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.ciranda.node.Home;

/** Real nodes on loopback, in this JVM. */
final class Lab implements AutoCloseable {
    final Path home;
    private final List<Grid> grids = new ArrayList<>();

    Lab(Path home) throws IOException {
        this.home = home;
        new Home(home).init("lab", "tcp", "chord");
    }

    Grid node(int slots) {
        return node(builder -> builder.slots(slots));
    }

    Grid node(UnaryOperator<GridBuilder> settings) {
        return keep(
                settings.apply(Grid.builder().home(home).listen("127.0.0.1:0")).start());
    }

    Grid client() {
        return client(builder -> builder);
    }

    Grid client(UnaryOperator<GridBuilder> settings) {
        return keep(settings.apply(Grid.builder().home(home)).connect());
    }

    static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(10);
        }
    }

    @Override
    public void close() {
        Lists.reverse(grids).forEach(Grid::close);
    }

    private Grid keep(Grid grid) {
        grids.add(grid);
        return grid;
    }
}
