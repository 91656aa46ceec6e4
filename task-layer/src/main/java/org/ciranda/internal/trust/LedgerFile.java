package org.ciranda.internal.trust;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Peer;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.Storage;

/** Stores a site's {@link LedgerShards} on this node's disk. Other nodes see our own shard only after it is stored. */
final class LedgerFile {
    private static final String FILE = "book";
    private static final FileFormat FORMAT = new FileFormat("CBOK", 2, 1);

    private record Contents(List<LedgerShards.Shard> shards) {}

    private final LedgerShards shards;
    private final Storage storage;
    private final BlockingIo io;

    /** Our shard as it was last passed to the disk. That write may still be in progress. */
    private LedgerShards.Shard latest;

    private LedgerShards.Shard stored;
    private boolean ownChanged = true;
    private boolean othersChanged;

    LedgerFile(Peer self, LedgerShards shards, Storage storage, BlockingIo io) {
        this.shards = shards;
        this.storage = storage;
        this.io = io;
        this.stored = new LedgerShards.Shard(self, 0, List.of());
        this.latest = stored;
    }

    /** Blocks. */
    List<LedgerShards.Shard> read() throws IOException {
        return FORMAT.readOrSetAside(
                        storage,
                        FILE,
                        Contents.class,
                        "Trust, the blacklist and favors are taken from the site's other nodes. If it has none, they start afresh")
                .map(Contents::shards)
                .orElse(List.of());
    }

    LedgerShards.Shard ownShard() {
        return stored;
    }

    /** Our own shard comes first. */
    List<LedgerShards.Shard> allShards() {
        return withOthers(stored);
    }

    void ownChanged() {
        ownChanged = true;
    }

    void othersChanged() {
        othersChanged = true;
    }

    boolean hasUnsavedChanges() {
        return ownChanged || othersChanged;
    }

    void save(Runnable done, Consumer<IOException> failed) {
        LedgerShards.Shard own = ownChanged ? shards.nextVersion() : latest;
        Contents contents = new Contents(withOthers(own));
        latest = own;
        ownChanged = false;
        othersChanged = false;
        io.run(
                () -> storage.replace(FILE, FORMAT.encode(contents)),
                () -> {
                    stored = own;
                    done.run();
                },
                e -> {
                    ownChanged = true;
                    failed.accept(e);
                });
    }

    private List<LedgerShards.Shard> withOthers(LedgerShards.Shard own) {
        return Stream.concat(Stream.of(own), shards.others().stream()).toList();
    }
}
