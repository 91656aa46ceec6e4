package org.ciranda.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.ciranda.event.Event;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteDataSource;

class SqliteHistoryTest extends HistorySuite {
    private Path file() {
        return home.resolve("my history?.db");
    }

    @Override
    History open() {
        return History.open(file());
    }

    @Override
    DataSource dataSource() {
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + file().toUri());
        return source;
    }

    @Test
    void aFileOfAnotherKindIsReportedAndLeftAlone() throws Exception {
        Files.writeString(file(), "Notes that somebody needs.");
        history = open();

        assertThatThrownBy(history::check).isInstanceOf(HistoryException.class).hasMessageContaining("not a database");
        assertThat(file()).hasContent("Notes that somebody needs.");
    }

    @Test
    void aStalledDatabaseHoldsUpNobodyAndFillsTheDiskInsteadOfMemory() throws Exception {
        CountDownLatch awake = new CountDownLatch(1);
        DataSource stalled = Reflection.newProxy(DataSource.class, (proxy, method, arguments) -> {
            awake.await();
            return method.invoke(dataSource(), arguments);
        });
        history = History.open(stalled, home);
        List<Event> events = grid.job("j", "airspace", "lwsr", 25_000);
        Lists.partition(events, 100).forEach(history::onEvents);

        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files).anyMatch(file -> file.toString().endsWith(".events"));
        }
        awake.countDown();
        record(List.of());
        assertComplete("j", events);
    }
}
