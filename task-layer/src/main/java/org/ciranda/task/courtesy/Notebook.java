package org.ciranda.task.courtesy;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.store.Format;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps in a node's folder what it has learned of its machine's owner. */
final class Notebook {
    private static final Logger LOG = LoggerFactory.getLogger(Notebook.class);
    private static final Format HABITS = new Format("CHAB", 1);
    private static final Format LEARNED = new Format("CLRN", 1);

    record Learned(Bytes bytes) {}

    private final Storage storage;
    private final Offload offload;
    private final Habits habits;
    private final CourtesyPolicy policy;
    private final String learnedFile;

    /** A file that cannot be read is left as it is: a newer release may have written it. */
    private final Set<String> writable = new HashSet<>();

    Notebook(Storage storage, Offload offload, Habits habits, CourtesyPolicy policy) {
        this.storage = storage;
        this.offload = offload;
        this.habits = habits;
        this.policy = policy;
        this.learnedFile = "learned-" + policy.name().replaceAll("\\W", "_");
    }

    void load(Runnable loaded) {
        read(
                "habits",
                HABITS,
                Habits.Saved.class,
                habits::recall,
                () -> read(learnedFile, LEARNED, Learned.class, saved -> policy.recall(saved.bytes), loaded));
    }

    void save() {
        write("habits", HABITS, habits.saved());
        Bytes learned = policy.learned();
        if (!learned.isEmpty()) {
            write(learnedFile, LEARNED, new Learned(learned));
        }
    }

    private <T> void read(String name, Format format, Class<T> type, Consumer<T> recall, Runnable then) {
        Consumer<Exception> unread =
                e -> LOG.warn("The node's file {} is ignored until it is deleted: {}", name, e.getMessage());
        offload.<Optional<T>>call(
                () -> storage.size(name) == 0
                        ? Optional.empty()
                        : Optional.of(format.decode(storage.read(name), name, type)),
                saved -> {
                    try {
                        saved.ifPresent(recall);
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

    private void write(String name, Format format, Record value) {
        if (writable.contains(name)) {
            offload.run(
                    () -> storage.replace(name, format.encode(value)),
                    () -> {},
                    e -> LOG.warn("Could not save the node's file {}: {}", name, e.getMessage()));
        }
    }
}
