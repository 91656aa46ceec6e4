package org.ciranda.internal.jobstore;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.ciranda.comm.Loop;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * What a node must remember in order to delete ended jobs safely. It is stored twice, since no other node could tell it again.
 *
 * <p>Its <i>age</i> is a clock that cannot jump: it gains at most a day between two readings, unless that much time has really
 * passed in this process. So a wrong date never deletes results that nobody has collected.
 *
 * <p>Its <i>horizon</i> is the latest creation time among the jobs of which it has deleted every trace. A job that was created
 * later is certainly not one of them. Both times are the ones in the jobs' own logs, so no two clocks need to agree.
 */
final class RetentionState {

    private static final FileFormat FORMAT = new FileFormat("CRET", 1, 0);
    private static final List<String> NAMES = List.of("retention", "retention.copy");
    private static final long MAX_STEP_MICROS = TimeUnit.DAYS.toMicros(1);

    /** @param wall the date at which the node had this age. Times are in microseconds */
    record Saved(long age, long wall, Optional<Long> horizon) {}

    private final Loop loop;
    private final Storage storage;
    private long age;
    private long wall;
    private long nanos;
    private Optional<Long> horizon = Optional.empty();

    /** Used on the disk's thread alone. */
    private @Nullable Saved written;

    RetentionState(Loop loop, Storage storage) {
        this.loop = loop;
        this.storage = storage;
        this.wall = loop.wallMicros();
        this.nanos = loop.nanos();
    }

    /** Blocks, and comes before all else. */
    void load() throws IOException {
        for (String name : NAMES) {
            FORMAT.readOrSetAside(storage, name, Saved.class, "The node uses its other copy")
                    .ifPresent(saved -> {
                        wall = saved.age >= age ? saved.wall : wall;
                        reached(saved.age);
                        saved.horizon.ifPresent(this::deleted);
                    });
        }
    }

    long age() {
        return age;
    }

    /** The node is known to have had this age. */
    void reached(long earlier) {
        age = Math.max(age, earlier);
    }

    void advance() {
        long byDate = Math.min(loop.wallMicros() - wall, MAX_STEP_MICROS);
        age += Math.max(byDate, (loop.nanos() - nanos) / 1_000);
        wall = loop.wallMicros();
        nanos = loop.nanos();
    }

    /** The last trace of a job that was created at this time is about to go. */
    void deleted(long created) {
        horizon = Optional.of(Math.max(created, horizon.orElse(created)));
    }

    boolean mayHaveDeleted(long created) {
        return horizon.isPresent() && created <= horizon.get();
    }

    /** Work that puts the state as it is now on the disk, unless it is there. */
    BlockingIo.Action save() {
        Saved saved = new Saved(age, wall, horizon);
        return () -> {
            if (!saved.equals(written)) {
                for (String name : NAMES) {
                    storage.replace(name, FORMAT.encode(saved));
                }
                written = saved;
            }
        };
    }
}
