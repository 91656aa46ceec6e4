package org.ciranda.sim;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.ciranda.internal.host.UsageSampler;
import org.ciranda.task.policy.Sample;

/** Shows a node what its machine's {@link Owner} has done in the whole seconds since it last looked. */
final class SimUsageSampler implements UsageSampler {
    private final Simulation simulation;
    private final Supplier<Owner> owner;
    private final Supplier<Sample.Share> tasks;
    private long looked;

    SimUsageSampler(Simulation simulation, Supplier<Owner> owner, Supplier<Sample.Share> tasks) {
        this.simulation = simulation;
        this.owner = owner;
        this.tasks = tasks;
        this.looked = second();
    }

    @Override
    public Sample sample() {
        long seconds = second() - looked;
        Map<String, Sample.Share> means = new LinkedHashMap<>();
        for (long end = second(); looked < end; looked++) {
            for (Sample.Program program : owner.get().at(looked)) {
                Sample.Share use = program.use();
                means.merge(
                        program.name(),
                        new Sample.Share(use.cpu() / seconds, use.memory() / seconds),
                        Sample.Share::plus);
            }
        }
        return new Sample(
                Duration.ofSeconds(seconds),
                means.entrySet().stream()
                        .map(mean -> new Sample.Program(mean.getKey(), mean.getValue()))
                        .toList(),
                tasks.get());
    }

    private long second() {
        return simulation.elapsed().toSeconds();
    }
}
