package org.ciranda.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.MemoryStorage;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class LedgerFileTest {
    private static final Peer SELF = new Peer(new Id(1, 0, 0), new Id(2, 0, 0), "a:1");
    private static final Id CHEATER = new Id(3, 0, 0);

    @Test
    void aSaveThatBeginsDuringAnotherKeepsItsChanges() throws IOException {
        List<Runnable> slowDisk = new ArrayList<>();
        LedgerShards shards = new LedgerShards(SELF);
        LedgerFile file =
                new LedgerFile(SELF, shards, new MemoryStorage(), BlockingIo.to(slowDisk::add, Runnable::run));

        shards.write(CHEATER, account -> account.withStamps(0, 0, 1, 0));
        file.ownChanged();
        file.save(() -> {}, Assertions::fail);
        file.othersChanged();
        file.save(() -> {}, Assertions::fail);
        assertThat(file.ownShard().accounts()).isEmpty();
        slowDisk.forEach(Runnable::run);

        assertThat(file.ownShard().accounts()).extracting(SiteAccount::caught).containsExactly(1L);
        assertThat(file.read()).containsExactly(file.ownShard());
    }
}
