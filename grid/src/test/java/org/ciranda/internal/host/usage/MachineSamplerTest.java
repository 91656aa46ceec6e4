package org.ciranda.internal.host.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ciranda.internal.host.usage.MachineSampler.OTHER;

import java.io.IOException;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.ciranda.internal.host.usage.FakeSystemStats.FakeProcess;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;
import org.junit.jupiter.api.Test;

class MachineSamplerTest {
    private static final String WORKER = "org.ciranda.WorkerMain";

    private final FakeSystemStats machine = new FakeSystemStats();
    private final FakeProcess shell = machine.init.fork("bash").lead();
    private final FakeProcess self = shell.fork("java", "com.example.App");
    private final MachineSampler sampler = new MachineSampler(machine, self.id);

    MachineSamplerTest() throws IOException {}

    @Test
    void addsUpTheProcessesOfAProgram() throws IOException {
        shell.fork("firefox").use(20);
        shell.fork("firefox").use(10);
        shell.fork("java", "org.apache.Maven").use(40);

        assertThat(cpu(second())).isEqualTo(Map.of("firefox", 30L, "java", 40L));
    }

    @Test
    void leavesOutCirandaAndAllThatItStarted() throws IOException {
        self.use(1).fork("helper").use(2);
        FakeProcess node = shell.fork("java", "-cp", "lib/*", "org.ciranda.cli.Main", "node");
        node.use(4).fork("java", WORKER).lead().use(8).fork("python").use(16);
        self.fork("setsid", "java", WORKER).lead().use(10).fork("python").use(20);
        shell.fork("grep", WORKER).use(5);

        Sample sample = second();
        assertThat(cpu(sample)).isEqualTo(Map.of("grep", 5L));
        assertThat(percent(sample.tasks().cpu())).isEqualTo(30);
    }

    @Test
    void anOrphanInAWorkersSessionIsATask() throws IOException {
        FakeProcess script = self.fork("java", WORKER).lead().fork("sh");
        script.fork("daemon").use(50);
        script.end();

        Sample sample = second();
        assertThat(cpu(sample)).isEmpty();
        assertThat(percent(sample.tasks().cpu())).isEqualTo(50);
    }

    @Test
    void aProcessThatWasNeverSeenCountsForItsParent() throws IOException {
        FakeProcess make = shell.fork("make");
        FakeProcess task = self.fork("java", WORKER).lead().fork("make");
        rest();
        make.fork("cc").use(30).end();
        task.fork("cc").use(60).end();

        Sample sample = second();
        assertThat(cpu(sample)).isEqualTo(Map.of("make", 30L));
        assertThat(percent(sample.tasks().cpu())).isEqualTo(60);
    }

    @Test
    void whatEndedProcessesHadUsedIsNotCountedAgain() throws IOException {
        FakeProcess driver = self.fork("java", WORKER).lead().fork("gcc");
        FakeProcess compiler = driver.fork("cc1").use(90);
        second();
        compiler.use(10).end();
        driver.end();
        shell.fork("xz").use(70);

        Sample sample = second();
        assertThat(cpu(sample)).isEqualTo(Map.of("xz", 70L));
        assertThat(percent(sample.tasks().cpu())).isEqualTo(10);
    }

    @Test
    void readsFewIdleProcessesUntilOneWakes() throws IOException {
        FakeProcess editor = shell.fork("editor");
        for (int i = 0; i < 400; i++) {
            machine.init.fork("daemon");
        }
        rest();
        machine.readings = 0;
        second();
        assertThat(machine.readings).isLessThan(10);

        editor.use(80);
        assertThat(cpu(second())).isEqualTo(Map.of("editor", 80L));
    }

    @Test
    void memoryAddsUpToWhatIsInUse() throws IOException {
        shell.fork("firefox").bytes = 40;
        shell.fork("editor").bytes = 20;
        self.fork("java", WORKER).bytes = 10;

        machine.usedBytes = 85;
        assertThat(by(second(), Share::memory)).isEqualTo(Map.of("firefox", 40L, "editor", 20L, OTHER, 15L));
        machine.usedBytes = 40;
        Sample withSharedPages = second();
        assertThat(by(withSharedPages, Share::memory)).isEqualTo(Map.of("firefox", 20L, "editor", 10L));
        assertThat(percent(withSharedPages.tasks().memory())).isEqualTo(10);
    }

    private void rest() throws IOException {
        for (int i = 0; i < 10; i++) {
            second();
        }
    }

    private Sample second() throws IOException {
        machine.passSecond();
        return sampler.sample();
    }

    private static Map<String, Long> cpu(Sample sample) {
        return by(sample, Share::cpu);
    }

    private static Map<String, Long> by(Sample sample, ToDoubleFunction<Share> part) {
        return sample.programs().stream()
                .filter(program -> percent(part.applyAsDouble(program.use())) > 0)
                .collect(Collectors.toMap(Program::name, program -> percent(part.applyAsDouble(program.use()))));
    }

    private static long percent(double share) {
        return Math.round(share * 100);
    }
}
