package org.ciranda.task.courtesy;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Loop;
import org.ciranda.task.Absence;
import org.ciranda.task.Terms;
import org.ciranda.task.Week;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches a node's machine, and says when the node is to stand back. The queues act on that. */
public final class Courtesy {
    private static final Logger LOG = LoggerFactory.getLogger(Courtesy.class);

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
    private final Desk desk;
    private final CourtesyPolicy policy;
    private final double slotsShare;
    private final Habits habits = new Habits();
    private final MemoryGauge memory;
    private final Notebook notebook;
    private final Sampler sampler;
    private final Alarm saver;
    private final Alarm clock;
    private Runnable onChange = () -> {};
    private Consumer<Week> onHabits = week -> {};

    private double cpuNeed = Terms.DEFAULT_CPU;
    private Optional<Absence> burst = Optional.empty();
    private Shortage shortage = Shortage.NONE;
    private double overdrawn;

    private boolean overMemoryLimit;
    private boolean paused;
    private boolean closedHour;

    private boolean warned;

    public Courtesy(Loop loop, Storage storage, Offload disk, Policies policies, Desk desk, int slots) {
        this.loop = loop;
        this.desk = desk;
        this.policy = policies.named(CourtesyPolicy.class, desk.courtesy());
        this.slotsShare =
                Math.min((double) slots / desk.processors(), desk.loan().most().cpu());
        this.memory = new MemoryGauge(desk.loan().most().memory());
        this.notebook = new Notebook(storage, disk, habits, policy);
        this.sampler = new Sampler(loop, desk, this::observe, this::blinded);
        this.saver = new Alarm(loop, this::save);
        this.clock = new Alarm(loop, this::tick);
    }

    /** @param habitsChanged hears the hours at which the machine is usually not to be had, if that can be known */
    public void start(Consumer<Week> habitsChanged, Runnable started) {
        onHabits = habitsChanged;
        if (desk.loan().hours().isPresent()) {
            tick();
            announce();
        }
        if (slotsShare == 0 || !(policy.watches() || desk.loan().isPartial())) {
            started.run();
            return;
        }
        notebook.load(() -> {
            announce();
            saver.after(SAVING);
            sampler.start();
            started.run();
        });
    }

    public void onChange(Runnable listener) {
        onChange = listener;
    }

    /** @param cpu the most that any job here needs of its slot's processor */
    public void doing(Activity now, double cpu) {
        cpuNeed = cpu;
        sampler.doing(now);
    }

    /** The owner's own word, which comes before any policy's. */
    public void pause(boolean value) {
        paused = value;
        onChange.run();
    }

    public Optional<Absence> absence() {
        return paused ? Optional.of(Absence.PAUSED) : closedHour ? Optional.of(Absence.HOURS) : burst;
    }

    /** Whether the tasks have had more than their share of the processor, and must wait until that has evened out. */
    public boolean isOverdrawn() {
        return overdrawn > 0;
    }

    public boolean isOverMemoryLimit() {
        return overMemoryLimit;
    }

    /** Says so once for each sample, since one attempt is given up at a time. */
    public Shortage takeShortage() {
        Shortage taken = shortage;
        shortage = Shortage.NONE;
        return taken;
    }

    /** See {@link CourtesyPolicy#moves}. */
    public boolean moves(Duration cost, boolean room) {
        return ask(() -> policy.moves(cost, room));
    }

    public Desk desk() {
        return desk;
    }

    public void close() {
        if (sampler.isRunning()) {
            notebook.save();
        }
        sampler.close();
        saver.close();
        clock.close();
    }

    /** Returns whether the node stands back for a burst. */
    private boolean observe(Sample sample) {
        Sample.Share need = need(sample, cpuNeed);
        burst = policy.watches() && ask(() -> policy.yields(sample, need))
                ? Optional.of(sample.excess(need).memory() > 0 ? Absence.MEMORY : Absence.PROCESSOR)
                : Optional.empty();
        habits.observe(loop.wallMicros(), sample.length(), !sample.isBurst(need(sample, Terms.DEFAULT_CPU)));
        shortage = memory.read(sample, burst.equals(Optional.of(Absence.MEMORY)));
        overMemoryLimit = shortage == Shortage.LIMIT;
        double lent = desk.loan().most().cpu();
        double seconds = Math.min(2, (double) sample.length().toMillis() / 1e3);
        // A second's credit, so that tasks which keep to their share on the whole are never stopped.
        overdrawn = lent < 1 ? Math.max(-lent, overdrawn + (sample.tasks().cpu() - lent) * seconds) : 0;
        onChange.run();
        return burst.isPresent();
    }

    private Sample.Share need(Sample sample, double cpu) {
        return new Sample.Share(
                Math.min(MOST_NEEDED, slotsShare * cpu), sample.tasks().memory() + MemoryGauge.SPARE);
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
        closedHour = !desk.loan().allows(now);
        clock.after(Duration.ofMinutes(1).minusNanos(1_000 * Math.floorMod(now, TimeUnit.MINUTES.toMicros(1))));
        onChange.run();
    }

    private void save() {
        saver.after(SAVING);
        notebook.save();
        announce();
    }

    private void announce() {
        long now = loop.wallMicros();
        long midHour = now - Math.floorMod(now, Week.HOUR_MICROS) + Week.HOUR_MICROS / 2;
        onHabits.accept(Week.of(hour -> habits.isBusy(hour)
                || !desk.loan()
                        .allows(midHour + Math.floorMod(hour - Week.hourOf(now), Week.HOURS) * Week.HOUR_MICROS)));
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
