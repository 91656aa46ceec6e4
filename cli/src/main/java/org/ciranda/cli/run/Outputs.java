package org.ciranda.cli.run;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;

/** Where the rows' outputs are kept. */
public interface Outputs {
    /** Keeps all of a {@link Bundle}, or throws and keeps none of it. */
    void put(Ran ran, InputStream bundle) throws IOException;

    /** What a row printed on {@link Bundle#STDOUT} or {@link Bundle#STDERR}; nothing if it has not been put. */
    ByteSource printed(Row row, String stream);
}
