package org.ciranda.task.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.task.code.Values;
import org.ciranda.task.code.Work;

/** A job's function, ready to call. */
record Loaded(ClassLoader loader, Work work, Values values) {
    static Loaded of(byte[] function, ClassLoader loader) throws IOException {
        Work work = (Work) requireNonNull(new Values(loader, List.of()).decode(Bytes.wrap(function)));
        return new Loaded(loader, work, new Values(loader, work.codings()));
    }

    /** Loads a function when it is first needed, on the thread that needs it. */
    @FunctionalInterface
    interface Source {
        Loaded get() throws IOException;
    }
}
