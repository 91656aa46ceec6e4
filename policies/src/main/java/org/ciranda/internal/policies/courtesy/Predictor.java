package org.ciranda.internal.policies.courtesy;

import static java.util.Comparator.comparingDouble;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;

/** The published predictor: a burst lasts until the programs that rose have fallen far enough. */
final class Predictor {
    static final int MOST_REMEMBERED = 64;
    private static final int MOST_ASKED = 10;

    private record Habits(Habit cpu, Habit memory) {
        Habits() {
            this(new Habit(), new Habit());
        }

        Habit of(Resource resource) {
            return resource == Resource.CPU ? cpu : memory;
        }
    }

    /** Of the programs that have left the lowest band. The one that did so longest ago is first. */
    private final Map<String, Habits> programs = new LinkedHashMap<>();

    private Map<String, Share> beforeBurst = Map.of();

    /** Hears the next second. A program that is not in it uses nothing. */
    void learn(Sample sample) {
        Map<String, Share> uses = byName(sample);
        uses.forEach((name, use) -> {
            if (Habit.band(Math.max(use.cpu(), use.memory())) > 0) {
                remember(name);
            }
        });
        programs.forEach((name, habits) -> {
            Share use = uses.getOrDefault(name, Share.NONE);
            habits.cpu.learn(use.cpu());
            habits.memory.learn(use.memory());
        });
    }

    /** Hears that some seconds were not seen. */
    void skip() {
        for (Habits habits : programs.values()) {
            habits.cpu.skip();
            habits.memory.skip();
        }
    }

    /** Hears of a sample that is no burst. Rises are measured from the last. */
    void calm(Sample sample) {
        beforeBurst = byName(sample);
    }

    /** Empty is the paper's "long": data is missing, or the excess would stay. */
    Optional<Prediction> predict(Sample burst, Share need) {
        List<Prediction> falls = new ArrayList<>();
        for (Resource resource : Resource.values()) {
            if (!cover(resource.of(burst.excess(need)), resource, burst, falls)) {
                return Optional.empty();
            }
        }
        return falls.stream().max(comparingDouble(Prediction::seconds));
    }

    /** The program that rose most, in what is short. */
    String leader(Sample burst, Share need) {
        return byRise(burst, burst.excess(need).memory() > 0 ? Resource.MEMORY : Resource.CPU).stream()
                .map(Program::name)
                .findFirst()
                .orElse("");
    }

    /** Adds the falls that would end the excess, and says whether they are known and enough. */
    private boolean cover(double excess, Resource resource, Sample burst, List<Prediction> falls) {
        double left = excess;
        for (Program program : byRise(burst, resource)) {
            Habits habits = programs.get(program.name());
            if (left <= 0 || habits == null) {
                continue;
            }
            Habit habit = habits.of(resource);
            double use = resource.of(program.use());
            double resting = habit.restingLevel();
            double fall = Math.min(left, use < resting ? use : use - resting);
            int now = Habit.band(use);
            int target = Habit.band(use - fall);
            if (target < now) {
                OptionalDouble seconds = habit.secondsToFall(now, target);
                if (seconds.isEmpty()) {
                    return false;
                }
                falls.add(new Prediction(seconds.getAsDouble(), habit, now, target));
                left -= fall;
            }
        }
        return left <= 0;
    }

    private List<Program> byRise(Sample burst, Resource resource) {
        return burst.programs().stream()
                .sorted(comparingDouble(program ->
                        resource.of(beforeBurst.getOrDefault(program.name(), Share.NONE)) - resource.of(program.use())))
                .limit(MOST_ASKED)
                .toList();
    }

    private Habits remember(String name) {
        Habits known = programs.remove(name);
        Habits habits = known == null ? new Habits() : known;
        programs.put(name, habits);
        if (programs.size() > MOST_REMEMBERED) {
            programs.remove(programs.keySet().iterator().next());
        }
        return habits;
    }

    private static Map<String, Share> byName(Sample sample) {
        Map<String, Share> uses = new LinkedHashMap<>();
        sample.programs().forEach(program -> uses.merge(program.name(), program.use(), Share::plus));
        return uses;
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(programs.size());
        for (Map.Entry<String, Habits> program : programs.entrySet()) {
            out.writeUTF(program.getKey());
            program.getValue().cpu.write(out);
            program.getValue().memory.write(out);
        }
    }

    void read(DataInput in) throws IOException {
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            Habits habits = remember(in.readUTF());
            habits.cpu.read(in);
            habits.memory.read(in);
        }
    }
}
