package org.ciranda.benchmarks.member;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.compute.ComputeJob;
import org.apache.ignite.compute.ComputeJobResult;
import org.apache.ignite.compute.ComputeJobResultPolicy;
import org.apache.ignite.compute.ComputeTaskAdapter;
import org.apache.ignite.compute.ComputeTaskNoResultCache;
import org.apache.ignite.lang.IgniteClosure;

/**
 * Many inputs as one Ignite task, dealt to the nodes in turn. Ignite's cache of results is off, since it is copied for
 * each result that arrives.
 */
@ComputeTaskNoResultCache
final class IgniteBatchTask extends ComputeTaskAdapter<List<Long>, List<Long>> {
    private static final long serialVersionUID = 1;

    private static final class SingleInputJob implements ComputeJob {
        private static final long serialVersionUID = 1;

        private final IgniteClosure<Long, Long> function;
        private final long input;
        private final transient int index;

        SingleInputJob(IgniteClosure<Long, Long> function, long input, int index) {
            this.function = function;
            this.input = input;
            this.index = index;
        }

        @Override
        public Long execute() {
            return function.apply(input);
        }

        /** Ignite interrupts the thread as well. */
        @Override
        public void cancel() {}
    }

    private final IgniteClosure<Long, Long> function;
    private Long[] results = {};

    IgniteBatchTask(IgniteClosure<Long, Long> function) {
        this.function = function;
    }

    @Override
    public Map<? extends ComputeJob, ClusterNode> map(List<ClusterNode> nodes, List<Long> inputs) {
        results = new Long[inputs.size()];
        Map<SingleInputJob, ClusterNode> calls = new LinkedHashMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            calls.put(new SingleInputJob(function, inputs.get(i), i), nodes.get(i % nodes.size()));
        }
        return calls;
    }

    @Override
    public ComputeJobResultPolicy result(ComputeJobResult result, List<ComputeJobResult> earlier) {
        if (result.getException() == null) {
            results[result.<SingleInputJob>getJob().index] = result.getData();
        }
        return super.result(result, earlier);
    }

    @Override
    public List<Long> reduce(List<ComputeJobResult> uncached) {
        return Arrays.asList(results);
    }
}
