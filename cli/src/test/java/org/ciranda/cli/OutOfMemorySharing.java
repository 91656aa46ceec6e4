package org.ciranda.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.SharingPolicy;

/** A plugin that throws an error on its node's loop, once the node's working folder has the file {@link #TRIGGER}. */
public final class OutOfMemorySharing implements SharingPolicy {
    static final String NAME = "out-of-memory";
    static final String TRIGGER = "run-out-of-memory";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return "throws an error when a test says so";
    }

    @Override
    public Id choose(Id own, List<Id> waiting, Ledger ledger) {
        if (Files.exists(Path.of(TRIGGER))) {
            throw new OutOfMemoryError("staged");
        }
        return waiting.get(0);
    }
}
