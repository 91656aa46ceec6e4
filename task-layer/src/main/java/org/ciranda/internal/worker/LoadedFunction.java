package org.ciranda.internal.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.JobFunction;
import org.ciranda.internal.codec.ValueCodec;

/** A job's function, ready to call. */
record LoadedFunction(ClassLoader loader, JobFunction definition, ValueCodec codec) {
    static LoadedFunction of(byte[] function, ClassLoader loader) throws IOException {
        JobFunction work = (JobFunction) requireNonNull(new ValueCodec(loader, List.of()).decode(Bytes.wrap(function)));
        return new LoadedFunction(loader, work, new ValueCodec(loader, work.codings()));
    }

    /** Loads a function when it is first needed, on the thread that needs it. */
    @FunctionalInterface
    interface Source {
        LoadedFunction get() throws IOException;
    }
}
