package org.ciranda.internal.host;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.JobSettings;
import org.ciranda.internal.protocol.WeeklyHours;
import org.ciranda.internal.protocol.YieldReason;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Storage;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.Sample;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches a node's machine, and says when the node is to stand back. The queues act on that. */
public final class CourtesyController {
    private static final Logger LOG = LoggerFactory.getLogger(CourtesyController.class);

    private static final Duration SAVING = Duration.ofMinutes(10);

    /** Tasks that needed a whole machine would yield to its clock ticking. */
    private static final double MOST_NEEDED = 0.9;

    /** What the node has to do. */
    public enum Activity {
        NO_JOBS,
        NO_TASKS,
        TASKS
    }

    private final Loop loop;
    private final HostConfig hostConfig;
    private final CourtesyPolicy policy;
    private final double slotsShare;
    private final WeeklyUsage usage = new WeeklyUsage();
    private final MemoryPressure memory;
    private final UsageStore usageStore;
    private final SampleScheduler sampleScheduler;
    private final ResettableTimer saver;
    private final ResettableTimer clock;
    private Runnable onChange = () -> {};
    private Consumer<WeeklyHours> onHabits = week -> {};

    private double cpuNeed = JobSettings.DEFAULT_CPU;
    private Optional<YieldReason> burst = Optional.empty();
    private MemoryShortage shortage = MemoryShortage.NONE;
    private double overdrawn;

    private boolean overMemoryLimit;
    private boolean paused;
    private boolean closedHour;

    private boolean warned;

    public CourtesyController(
            Loop loop, Storage storage, BlockingIo disk, Policies policies, HostConfig hostConfig, int slots) {
        this.loop = loop;
        this.hostConfig = hostConfig;
        this.policy = policies.named(CourtesyPolicy.class, hostConfig.courtesy());
        this.slotsShare = Math.min(
                (double) slots / hostConfig.processors(),
                hostConfig.limits().most().cpu());
        this.memory = new MemoryPressure(hostConfig.limits().most().memory());
        this.usageStore = new UsageStore(storage, disk, usage, policy);
        this.sampleScheduler = new SampleScheduler(loop, hostConfig, this::observe, this::blinded);
        this.saver = new ResettableTimer(loop, this::save);
        this.clock = new ResettableTimer(loop, this::tick);
    }

    /** @param habitsChanged hears the hours at which the machine is usually not to be had, if that can be known */
    public void start(Consumer<WeeklyHours> habitsChanged, Runnable started) {
        onHabits = habitsChanged;
        if (hostConfig.limits().hours().isPresent()) {
            tick();
            announce();
        }
        if (slotsShare == 0 || !(policy.watches() || hostConfig.limits().isPartial())) {
            started.run();
            return;
        }
        usageStore.load(() -> {
            announce();
            saver.after(SAVING);
            sampleScheduler.start();
            started.run();
        });
    }

    public void onChange(Runnable listener) {
        onChange = listener;
    }

    /** @param cpu the most that any job here needs of its slot's processor */
    public void doing(Activity now, double cpu) {
        cpuNeed = cpu;
        sampleScheduler.doing(now);
    }

    /** The owner's own word, which comes before any policy's. */
    public void pause(boolean value) {
        paused = value;
        onChange.run();
    }

    public Optional<YieldReason> yieldReason() {
        return paused ? Optional.of(YieldReason.PAUSED) : closedHour ? Optional.of(YieldReason.HOURS) : burst;
    }

    /** Whether the tasks have had more than their share of the processor, and must wait until that has evened out. */
    public boolean isOverdrawn() {
        return overdrawn > 0;
    }

    public boolean isOverMemoryLimit() {
        return overMemoryLimit;
    }

    /** Says so once for each sample, since one attempt is given up at a time. */
    public MemoryShortage takeShortage() {
        MemoryShortage taken = shortage;
        shortage = MemoryShortage.NONE;
        return taken;
    }

    /** See {@link CourtesyPolicy#moves}. */
    public boolean moves(Duration cost, boolean room) {
        return ask(() -> policy.moves(cost, room));
    }

    public HostConfig hostConfig() {
        return hostConfig;
    }

    public void close() {
        if (sampleScheduler.isRunning()) {
            usageStore.save();
        }
        sampleScheduler.close();
        saver.close();
        clock.close();
    }

    /** Returns whether the node stands back for a burst. */
    private boolean observe(Sample sample) {
        Sample.Share need = need(sample, cpuNeed);
        burst = policy.watches() && ask(() -> policy.yields(sample, need))
                ? Optional.of(sample.excess(need).memory() > 0 ? YieldReason.MEMORY : YieldReason.PROCESSOR)
                : Optional.empty();
        usage.observe(loop.wallMicros(), sample.length(), !sample.isBurst(need(sample, JobSettings.DEFAULT_CPU)));
        shortage = memory.read(sample, burst.equals(Optional.of(YieldReason.MEMORY)));
        overMemoryLimit = shortage == MemoryShortage.LIMIT;
        double lent = hostConfig.limits().most().cpu();
        double seconds = Math.min(2, (double) sample.length().toMillis() / 1e3);
        // A second's credit, so that tasks which keep to their share on the whole are never stopped.
        overdrawn = lent < 1 ? Math.max(-lent, overdrawn + (sample.tasks().cpu() - lent) * seconds) : 0;
        onChange.run();
        return burst.isPresent();
    }

    private Sample.Share need(Sample sample, double cpu) {
        return new Sample.Share(
                Math.min(MOST_NEEDED, slotsShare * cpu), sample.tasks().memory() + MemoryPressure.SPARE);
    }

    private void blinded(IOException e) {
        warn("The machine cannot be watched, so tasks only run at the lowest priority", e);
        burst = Optional.empty();
        overdrawn = 0;
        overMemoryLimit = false;
        onChange.run();
    }

    /** On each minute. */
    private void tick() {
        long now = loop.wallMicros();
        closedHour = !hostConfig.limits().allows(now);
        clock.after(Duration.ofMinutes(1).minusNanos(1_000 * Math.floorMod(now, TimeUnit.MINUTES.toMicros(1))));
        onChange.run();
    }

    private void save() {
        saver.after(SAVING);
        usageStore.save();
        announce();
    }

    private void announce() {
        long now = loop.wallMicros();
        long midHour = now - Math.floorMod(now, WeeklyHours.HOUR_MICROS) + WeeklyHours.HOUR_MICROS / 2;
        onHabits.accept(WeeklyHours.of(hour -> usage.isBusy(hour)
                || !hostConfig
                        .limits()
                        .allows(midHour
                                + Math.floorMod(hour - WeeklyHours.hourOf(now), WeeklyHours.HOURS)
                                        * WeeklyHours.HOUR_MICROS)));
    }

    /** A policy that throws has said no, and never takes its node down. */
    private boolean ask(BooleanSupplier question) {
        try {
            return question.getAsBoolean();
        } catch (RuntimeException | LinkageError e) {
            warn("The courtesy policy " + policy.name() + " has failed", e);
            return false;
        }
    }

    private void warn(String what, Throwable cause) {
        if (!warned) {
            warned = true;
            LOG.warn("{}: {}", what, cause.toString());
        }
    }
}
