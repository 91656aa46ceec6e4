package org.ciranda.samples.maxflow;

import java.util.Locale;

/** The max-flow solvers. Each may route the flow its own way, but all give the same value and the same cut. */
public enum Algorithm {
    EDMONDS_KARP,
    DINIC,
    PREFLOW_PUSH;

    /**
     * Finds a maximum flow. Several threads may solve one network at once.
     *
     * @throws java.util.concurrent.CancellationException if the thread is interrupted
     */
    public MaxFlow solve(FlowNetwork network) {
        var graph = new ResidualGraph(network);
        switch (this) {
            case EDMONDS_KARP -> new EdmondsKarpSolver(graph).maximize();
            case DINIC -> new DinicSolver(graph).maximize();
            case PREFLOW_PUSH -> new PreflowPushSolver(graph).maximize();
        }
        return new MaxFlow(network, graph);
    }

    /** The name that users see, such as {@code edmonds-karp}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
