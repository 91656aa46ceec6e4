package org.ciranda.internal.host;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.Storage;
import org.ciranda.task.policy.CourtesyPolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores in a node's folder what it has learned about its owner's use of the machine. */
final class UsageStore {
    private static final Logger LOG = LoggerFactory.getLogger(UsageStore.class);
    private static final FileFormat WEEKLY_USAGE = new FileFormat("CHAB", 2, 1);
    private static final FileFormat LEARNED = new FileFormat("CLRN", 2, 1);

    record Learned(Bytes bytes) {}

    private final Storage storage;
    private final BlockingIo io;
    private final WeeklyUsage usage;
    private final CourtesyPolicy policy;
    private final String learnedFile;

    /**
     * The files that may be overwritten. One that cannot be read is left alone, since a newer release may have written
     * it.
     */
    private final Set<String> writable = new HashSet<>();

    UsageStore(Storage storage, BlockingIo io, WeeklyUsage usage, CourtesyPolicy policy) {
        this.storage = storage;
        this.io = io;
        this.usage = usage;
        this.policy = policy;
        this.learnedFile = "learned-" + policy.name().replaceAll("\\W", "_");
    }

    void load(Runnable loaded) {
        read(
                "habits",
                WEEKLY_USAGE,
                WeeklyUsage.Snapshot.class,
                usage::restore,
                () -> read(learnedFile, LEARNED, Learned.class, saved -> policy.recall(saved.bytes), loaded));
    }

    void save() {
        write("habits", WEEKLY_USAGE, usage.snapshot());
        Bytes learned = policy.learned();
        if (!learned.isEmpty()) {
            write(learnedFile, LEARNED, new Learned(learned));
        }
    }

    private <T> void read(String name, FileFormat format, Class<T> type, Consumer<T> restore, Runnable then) {
        Consumer<Exception> unread =
                e -> LOG.warn("The node's file {} is ignored until it is deleted: {}", name, e.getMessage());
        io.<Optional<T>>call(
                () -> format.readOrSetAside(storage, name, type, "The node learns its owner's habits afresh"),
                saved -> {
                    try {
                        saved.ifPresent(restore);
                        writable.add(name);
                    } catch (RuntimeException e) {
                        unread.accept(e);
                    }
                    then.run();
                },
                e -> {
                    unread.accept(e);
                    then.run();
                });
    }

    private void write(String name, FileFormat format, Record value) {
        if (writable.contains(name)) {
            io.run(
                    () -> storage.replace(name, format.encode(value)),
                    () -> {},
                    e -> LOG.warn("Could not save the node's file {}: {}", name, e.getMessage()));
        }
    }
}
