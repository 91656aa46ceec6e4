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

/** The published predictor (Gomes 2009): a burst lasts until the programs whose use rose have fallen far enough. */
final class BurstPredictor {
    static final int MAX_PROGRAMS = 64;
    private static final int MAX_PROGRAMS_CONSULTED = 10;

    private record ProgramModels(ProgramUsageModel cpu, ProgramUsageModel memory) {
        ProgramModels() {
            this(new ProgramUsageModel(), new ProgramUsageModel());
        }

        ProgramUsageModel of(MachineResource resource) {
            return resource == MachineResource.CPU ? cpu : memory;
        }
    }

    /** Models of the programs that have left the lowest band, the least recently active first. */
    private final Map<String, ProgramModels> programs = new LinkedHashMap<>();

    private Map<String, Share> beforeBurst = Map.of();

    /** Records the next second's sample. A program that is not in it counts as using nothing. */
    void learn(Sample sample) {
        Map<String, Share> uses = byName(sample);
        uses.forEach((name, use) -> {
            if (ProgramUsageModel.band(Math.max(use.cpu(), use.memory())) > 0) {
                remember(name);
            }
        });
        programs.forEach((name, models) -> {
            Share use = uses.getOrDefault(name, Share.NONE);
            models.cpu.learn(use.cpu());
            models.memory.learn(use.memory());
        });
    }

    /** Records that some seconds were not sampled. */
    void skipGap() {
        for (ProgramModels models : programs.values()) {
            models.cpu.skipGap();
            models.memory.skipGap();
        }
    }

    /** Records a sample outside a burst. A program's rise is measured from the last such sample. */
    void setBaseline(Sample sample) {
        beforeBurst = byName(sample);
    }

    /** Returns empty where the paper answers "long": if data is missing, or no expected fall would end the burst. */
    Optional<BurstPrediction> predict(Sample burst, Share need) {
        List<BurstPrediction> falls = new ArrayList<>();
        for (MachineResource resource : MachineResource.values()) {
            if (!addFalls(resource.of(burst.excess(need)), resource, burst, falls)) {
                return Optional.empty();
            }
        }
        return falls.stream().max(comparingDouble(BurstPrediction::seconds));
    }

    /** Returns the program whose use of the scarce resource rose most. */
    String leadingProgram(Sample burst, Share need) {
        return byRise(burst, burst.excess(need).memory() > 0 ? MachineResource.MEMORY : MachineResource.CPU).stream()
                .map(Program::name)
                .findFirst()
                .orElse("");
    }

    /** Adds the falls that would end the excess, and says whether they are known and enough. */
    private boolean addFalls(double excess, MachineResource resource, Sample burst, List<BurstPrediction> falls) {
        double left = excess;
        for (Program program : byRise(burst, resource)) {
            ProgramModels models = programs.get(program.name());
            if (left <= 0 || models == null) {
                continue;
            }
            ProgramUsageModel model = models.of(resource);
            double use = resource.of(program.use());
            double resting = model.restingLevel();
            double fall = Math.min(left, use < resting ? use : use - resting);
            int now = ProgramUsageModel.band(use);
            int target = ProgramUsageModel.band(use - fall);
            if (target < now) {
                OptionalDouble seconds = model.secondsToFall(now, target);
                if (seconds.isEmpty()) {
                    return false;
                }
                falls.add(new BurstPrediction(seconds.getAsDouble(), model, now, target));
                left -= fall;
            }
        }
        return left <= 0;
    }

    private List<Program> byRise(Sample burst, MachineResource resource) {
        return burst.programs().stream()
                .sorted(comparingDouble(program ->
                        resource.of(beforeBurst.getOrDefault(program.name(), Share.NONE)) - resource.of(program.use())))
                .limit(MAX_PROGRAMS_CONSULTED)
                .toList();
    }

    private ProgramModels remember(String name) {
        ProgramModels known = programs.remove(name);
        ProgramModels models = known == null ? new ProgramModels() : known;
        programs.put(name, models);
        if (programs.size() > MAX_PROGRAMS) {
            programs.remove(programs.keySet().iterator().next());
        }
        return models;
    }

    private static Map<String, Share> byName(Sample sample) {
        Map<String, Share> uses = new LinkedHashMap<>();
        sample.programs().forEach(program -> uses.merge(program.name(), program.use(), Share::plus));
        return uses;
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(programs.size());
        for (Map.Entry<String, ProgramModels> program : programs.entrySet()) {
            out.writeUTF(program.getKey());
            program.getValue().cpu.write(out);
            program.getValue().memory.write(out);
        }
    }

    void read(DataInput in) throws IOException {
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            ProgramModels models = remember(in.readUTF());
            models.cpu.read(in);
            models.memory.read(in);
        }
    }
}
