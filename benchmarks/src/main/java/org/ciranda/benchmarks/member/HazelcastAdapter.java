package org.ciranda.benchmarks.member;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.core.ExecutionCallback;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.IExecutorService;
import com.hazelcast.durableexecutor.DurableExecutorService;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Hazelcast's executor or its durable executor. Neither takes tasks in batches. A node without slots is a lite member.
 */
final class HazelcastAdapter implements SystemAdapter {
    private static final String NAME = "benchmark";

    private record IncrementTask(long input) implements Callable<Long> {
        @Override
        public Long call() {
            return input + 1;
        }
    }

    private record SleepTask(SleepJob sleepJob, long task) implements Callable<Long>, Serializable {
        @Override
        public Long call() {
            return sleepJob.run(task);
        }
    }

    private static final class IncrementSerializer implements StreamSerializer<IncrementTask> {
        @Override
        public int getTypeId() {
            return 1;
        }

        @Override
        public void write(ObjectDataOutput out, IncrementTask task) throws IOException {
            out.writeLong(task.input);
        }

        @Override
        public IncrementTask read(ObjectDataInput in) throws IOException {
            return new IncrementTask(in.readLong());
        }
    }

    /** Given a future to fill, Hazelcast skips the brake that makes every hundredth quick submission wait. */
    private static final class CallbackFuture extends CompletableFuture<Long> implements ExecutionCallback<Long> {
        @Override
        public void onResponse(Long result) {
            complete(result);
        }

        @Override
        public void onFailure(Throwable failure) {
            completeExceptionally(failure);
        }
    }

    private final HazelcastInstance instance;
    private final boolean durable;
    private final IExecutorService executor;
    private final DurableExecutorService durableExecutor;

    HazelcastAdapter(ProcessConfig process) {
        instance = Hazelcast.newHazelcastInstance(config(process));
        durable = process.system() == SystemUnderTest.HAZELCAST_DURABLE;
        executor = instance.getExecutorService(NAME);
        durableExecutor = instance.getDurableExecutorService(NAME);
    }

    private static Config config(ProcessConfig process) {
        Config config = new Config()
                .setClusterName(process.folder().toString())
                .setLiteMember(process.slots() == 0)
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.shutdownhook.enabled", "false")
                .setProperty("hazelcast.wait.seconds.before.join", "0");
        NetworkConfig network =
                config.getNetworkConfig().setPort(process.port()).setPortAutoIncrement(false);
        network.getInterfaces().setEnabled(true).addInterface(ProcessConfig.HOST);
        JoinConfig join = network.getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        join.getTcpIpConfig()
                .setEnabled(process.seedPort() != ProcessConfig.ALONE)
                .addMember(process.seedAddress());

        int threads = Math.max(1, process.slots());
        config.getMetricsConfig().setEnabled(false);
        config.getExecutorConfig(NAME).setPoolSize(threads).setStatisticsEnabled(false);
        config.getDurableExecutorConfig(NAME).setPoolSize(threads).setStatisticsEnabled(false);
        config.getSerializationConfig()
                .addSerializerConfig(new SerializerConfig()
                        .setTypeClass(IncrementTask.class)
                        .setImplementation(new IncrementSerializer()));
        return config;
    }

    @Override
    public int workers() {
        return (int) instance.getCluster().getMembers().stream()
                .filter(member -> !member.isLiteMember())
                .count();
    }

    @Override
    public Future<Long> submit(long input) {
        return send(new IncrementTask(input));
    }

    /** Without a callback, which would cost a hand-over between threads. */
    @Override
    public long call(long input) throws ExecutionException, InterruptedException {
        return executor.submit(new IncrementTask(input)).get();
    }

    @Override
    public CompletableFuture<List<Long>> start(SleepJob sleepJob) {
        List<CompletableFuture<Long>> tasks = sleepJob.inputs().stream()
                .map(task -> send(new SleepTask(sleepJob, task)))
                .toList();
        return CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new))
                .handle((all, failure) -> tasks.stream()
                        .filter(task -> !task.isCompletedExceptionally())
                        .map(CompletableFuture::join)
                        .toList());
    }

    private CompletableFuture<Long> send(Callable<Long> task) {
        if (durable) {
            return durableExecutor.submit(task).toCompletableFuture();
        }
        CallbackFuture reply = new CallbackFuture();
        executor.submit(task, reply);
        return reply;
    }
}
