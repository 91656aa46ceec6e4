package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.benchmarks.member.Contender;

/** One kind of work. It is measured for each contender in turn, and then gives its table. */
interface Workload {
    Layout layout();

    List<Contender> contenders();

    void measure(Cluster cluster) throws IOException, InterruptedException;

    Table table();

    /** Ciranda's figure ÷ Hazelcast's, if both were measured. */
    static Optional<Double> overHazelcast(Map<Contender, Double> figures) {
        Double ours = figures.get(Contender.CIRANDA);
        Double theirs = figures.get(Contender.HAZELCAST);
        return ours == null || theirs == null ? Optional.empty() : Optional.of(ours / theirs);
    }
}
