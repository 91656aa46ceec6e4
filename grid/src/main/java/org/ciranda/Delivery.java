package org.ciranda;

import java.util.List;
import java.util.Map;
import org.ciranda.comm.Bytes;
import org.ciranda.task.log.Entry;

/** Some outcomes of a job, still encoded: whoever takes them decodes them, on their own thread. */
record Delivery(List<Entry.Verdict> verdicts, List<Bytes> values, Map<Long, String> printed) {
    long weight() {
        return new Entry.Progress(0, List.of(), verdicts, values).weight()
                + printed.values().stream().mapToLong(String::length).sum();
    }
}
