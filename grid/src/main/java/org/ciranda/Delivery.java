package org.ciranda;

import java.util.List;
import java.util.Map;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.LogEntry;

/** Some outcomes of a job, still encoded: whoever takes them decodes them, on their own thread. */
record Delivery(List<LogEntry.TaskOutcome> verdicts, List<Bytes> values, Map<Long, String> printed) {
    long weight() {
        return new LogEntry.TaskUpdates(0, List.of(), verdicts, values).weight()
                + printed.values().stream().mapToLong(String::length).sum();
    }
}
