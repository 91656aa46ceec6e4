package org.ciranda.task.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.task.store.MemoryStorage;
import org.ciranda.task.store.Offload;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class BookFileTest {
    private static final Peer SELF = new Peer(new Id(1, 0, 0), new Id(2, 0, 0), "a:1");
    private static final Id CHEATER = new Id(3, 0, 0);

    @Test
    void aSaveThatBeginsDuringAnotherKeepsItsRuling() throws IOException {
        List<Runnable> slowDisk = new ArrayList<>();
        Pages pages = new Pages(SELF);
        BookFile file = new BookFile(SELF, pages, new MemoryStorage(), Offload.to(slowDisk::add, Runnable::run));

        pages.write(CHEATER, account -> account.stamped(0, 0, 1, 0));
        file.ownChanged();
        file.save(() -> {}, Assertions::fail);
        file.othersChanged();
        file.save(() -> {}, Assertions::fail);
        assertThat(file.ownPage().accounts()).isEmpty();
        slowDisk.forEach(Runnable::run);

        assertThat(file.ownPage().accounts()).extracting(Account::caught).containsExactly(1L);
        assertThat(file.read()).containsExactly(file.ownPage());
    }
}
