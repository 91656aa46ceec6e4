package org.ciranda.samples.maxflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AlgorithmTest {
    @ParameterizedTest
    @EnumSource
    void followsAPathFarDeeperThanTheStack(Algorithm algorithm) {
        int vertices = 200_000;
        FlowNetwork.Builder chain = FlowNetwork.withVertices(vertices);
        for (int vertex = 1; vertex < vertices; vertex++) {
            chain.arc(vertex - 1, vertex, vertex == 150_000 ? 3 : 7);
        }
        MaxFlow flow = algorithm.solve(chain.build(0, vertices - 1));
        assertThat(flow.value()).isEqualTo(3);
        assertThat(flow.minimumCut()).containsExactly(149_999);
    }

    @ParameterizedTest
    @EnumSource
    void usesAllSixtyFourBits(Algorithm algorithm) {
        FlowNetwork network = FlowNetwork.withVertices(3)
                .arc(0, 1, Long.MAX_VALUE - 1)
                .arc(0, 1, 1)
                .arc(1, 2, Long.MAX_VALUE)
                .arc(1, 2, Long.MAX_VALUE)
                .build(0, 2);
        assertThat(algorithm.solve(network).value()).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest
    @EnumSource
    void stopsWhenInterrupted(Algorithm algorithm) {
        FlowNetwork network = FlowNetwork.withVertices(2).arc(0, 1, 1).build(0, 1);
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> algorithm.solve(network)).isInstanceOf(CancellationException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aDisagreementNamesBothAlgorithms() {
        var results = List.of(
                new FileFlow("a.max", Algorithm.DINIC, 4),
                new FileFlow("b.max", Algorithm.DINIC, 9),
                new FileFlow("a.max", Algorithm.PREFLOW_PUSH, 5));
        assertThatThrownBy(() -> FileFlow.requireAgreement(results))
                .hasMessage("dinic and preflow-push disagree on a.max: 4 against 5");
    }
}
