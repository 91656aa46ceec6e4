package org.ciranda.internal.protocol;

import java.util.List;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;

/**
 * What a job's tasks run.
 *
 * @param code jars, in class-path order
 * @param function serialized, with whatever it captures: this is how large shared inputs reach each node once
 * @param origin the package where the function was written, which says what classes are the job's own
 */
public record JobCode(List<Blob> code, Blob function, String origin) {
    public List<Bytes> chunks() {
        return Stream.concat(code.stream(), Stream.of(function))
                .flatMap(blob -> blob.chunks().stream())
                .distinct()
                .toList();
    }
}
