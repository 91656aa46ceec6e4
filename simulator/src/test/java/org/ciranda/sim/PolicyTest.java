package org.ciranda.sim;

import static com.google.common.base.Preconditions.checkState;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.ciranda.comm.Id;
import org.ciranda.event.JobState;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.Steal;
import org.ciranda.task.policy.VerificationPolicy;
import org.junit.jupiter.api.Test;

/** What the task layer promises to policies that it has never seen. */
class PolicyTest {
    @Test
    void aResultIsProvisionalUntilTheVerifierAcceptsIt() {
        List<Set<Id>> voters = new ArrayList<>();
        SimGrid grid = new SimGrid(1).policies(() -> List.of(new Three(voters))).settled(5);
        SimJob job =
                grid.job(SimTask.bag(40, ofMillis(100))).verification("three").submit(grid.node("n0"));
        grid.run(ofMillis(150));
        assertThat(job.starts()).isGreaterThan(5);
        assertThat(job.delivered()).isEmpty();

        job.await().verify();
        assertThat(voters).hasSize(40).allSatisfy(nodes -> assertThat(nodes).hasSize(3));
    }

    @Test
    void aPolicyThatThrowsFailsItsJobAndNotTheNode() {
        SimGrid grid = new SimGrid(1).policies(() -> List.of(new Throwing())).settled(3);

        JobStatus end = grid.job(SimTask.bag(5, ofMillis(1)))
                .allocation("throwing")
                .submit(grid.node("n0"))
                .await()
                .end();

        assertThat(end.state()).isEqualTo(JobState.FAILED);
        assertThat(end.note()).contains("no idea");
        grid.job(SimTask.bag(5, ofMillis(1))).submit(grid.node("n0")).await().verify();
    }

    @Test
    void aPolicyThatANodeLacksIsNamedWithThatNode() {
        SimGrid grid = new SimGrid(1).settled(1).policies(() -> List.of(new Restless(false)));
        SimNode equipped = grid.start("n1");
        grid.run(ofMillis(500));

        assertThat(grid.job(SimTask.bag(5, ofMillis(1)))
                        .allocation("restless")
                        .submit(grid.node("n0"))
                        .await()
                        .end()
                        .note())
                .contains("@n0, lacks its policy", "no allocation policy \"restless\"");
        SimJob job = grid.job(SimTask.bag(2, ofMillis(900)))
                .allocation("restless")
                .submit(equipped)
                .await()
                .verify();
        assertThat(job.notices()).singleElement().asString().contains("@n0 runs tasks but steals none");
    }

    @Test
    void aPolicyThatThrowsOnAnIdleNodeFailsItsJob() {
        SimGrid grid =
                new SimGrid(1).policies(() -> List.of(new Restless(true))).settled(3);

        assertThat(grid.job(SimTask.bag(2, ofMillis(900)))
                        .allocation("restless")
                        .submit(grid.node("n0"))
                        .await()
                        .end()
                        .note())
                .contains("threw on node", "no idea");
    }

    /** Gives everything to the node {@code n1}, and so leaves the others idle. */
    private record Restless(boolean throwing) implements AllocationPolicy {
        @Override
        public String name() {
            return "restless";
        }

        @Override
        public String description() {
            return "idles";
        }

        @Override
        public Allocator allocator(Board board) {
            return () -> board.nodes().stream()
                    .filter(node -> node.info().peer().address().equals("n1"))
                    .forEach(node -> board.waiting().forEach(task -> board.place(task, node)));
        }

        @Override
        public Optional<Steal> whenIdle(int misses) {
            checkState(!throwing, "no idea");
            return Optional.of(new Steal(Steal.Victim.ANY, false, 1, ofMillis(100)));
        }
    }

    private record Three(List<Set<Id>> voters) implements VerificationPolicy {
        @Override
        public String name() {
            return "three";
        }

        @Override
        public String description() {
            return "three votes";
        }

        @Override
        public Verifier verifier(Court court) {
            return ballot -> {
                if (ballot.votes().size() < 3) {
                    ballot.askAnother(node -> true);
                } else {
                    assertThat(ballot.votes()).allMatch(vote -> vote.group() == 0);
                    voters.add(ballot.votes().stream()
                            .map(vote -> vote.node().id())
                            .collect(Collectors.toSet()));
                    ballot.accept(0);
                }
            };
        }
    }

    private record Throwing() implements AllocationPolicy {
        @Override
        public String name() {
            return "throwing";
        }

        @Override
        public String description() {
            return "throws";
        }

        @Override
        public Allocator allocator(Board board) {
            return () -> {
                throw new IllegalStateException("no idea");
            };
        }
    }
}
