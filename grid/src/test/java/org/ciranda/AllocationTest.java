package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The allocation policies on real nodes. */
@Timeout(120)
class AllocationTest {
    @Test
    void everyPolicyRunsAJobAndRankedReadsWhatNodesDeclare(@TempDir Path home) throws Exception {
        try (Lab lab = new Lab(home)) {
            Grid keeper = lab.node(node -> node.slots(1).hardware(1000, 1000));
            lab.node(node -> node.slots(1).hardware(4000, 100));
            Lab.until(() -> keeper.nodes().size() == 2);

            assertThat(nodeOfOneTask(keeper, "ranked")).isNotEqualTo(nodeOfOneTask(keeper, "ranked-data"));

            List<Integer> inputs = IntStream.range(0, 200).boxed().toList();
            for (AllocationPolicy policy : new Policies(List.of()).all(AllocationPolicy.class)) {
                Job<Integer> job = keeper.job(policy.name())
                        .code(getClass())
                        .allocation(policy.name())
                        .map(inputs, n -> n + 1);
                assertThat(job.await())
                        .as(policy.name())
                        .isEqualTo(IntStream.rangeClosed(1, 200).boxed().toList());
            }
        }
    }

    private String nodeOfOneTask(Grid keeper, String policy) throws Exception {
        Job<Integer> job =
                keeper.job(policy).code(getClass()).allocation(policy).map(List.of(1), n -> n);
        job.await();
        return job.progress().nodes().get(0).node();
    }
}
