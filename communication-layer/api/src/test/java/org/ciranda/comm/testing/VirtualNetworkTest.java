package org.ciranda.comm.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.ciranda.comm.Done;
import org.ciranda.comm.Message;
import org.ciranda.comm.Request;
import org.junit.jupiter.api.Test;

class VirtualNetworkTest {
    record Hello() implements Request<Done> {}

    record Numbered(int number) implements Message {}

    private final VirtualNetwork network = new VirtualNetwork(1);
    private final VirtualPeer a = network.start("a");

    @Test
    void aCrashedPeerRefusesLinksAndRestartsWithItsId() {
        VirtualPeer b = startB();
        b.crash();
        assertThat(askB()).isEqualTo("UNREACHABLE");

        assertThat(startB().self()).isEqualTo(b.self());
        assertThat(askB()).isEqualTo("answered");
    }

    @Test
    void aPeerThatIsCutOffFrozenOrPoweredOffIsSilent() {
        VirtualPeer b = startB();
        network.partition(List.of("b"));
        assertThat(askB()).isEqualTo("TIMED_OUT");
        network.heal();
        b.freeze();
        assertThat(askB()).isEqualTo("TIMED_OUT");
        b.thaw();
        assertThat(askB()).isEqualTo("answered");
        b.powerOff();
        assertThat(askB()).isEqualTo("TIMED_OUT");
    }

    @Test
    void theSeedDecidesWhichFramesAreLostAndTheRestStayInOrder() {
        assertThat(arrivals(7))
                .hasSizeBetween(30, 70)
                .isSorted()
                .isEqualTo(arrivals(7))
                .isNotEqualTo(arrivals(8));
    }

    private VirtualPeer startB() {
        VirtualPeer b = network.start("b");
        b.messenger().serve(Hello.class, (from, hello, reply) -> reply.send(new Done()));
        return b;
    }

    private String askB() {
        return network.await(outcome -> a.messenger()
                .ask(
                        network.peer("b"),
                        new Hello(),
                        ofSeconds(1),
                        done -> outcome.accept("answered"),
                        failure -> outcome.accept(failure.kind().name())));
    }

    private static List<Integer> arrivals(long seed) {
        VirtualNetwork lossy = new VirtualNetwork(seed).loss(0.5).delay(ofMillis(1), ofMillis(100));
        VirtualPeer sender = lossy.start("sender");
        List<Integer> arrived = new ArrayList<>();
        lossy.start("receiver").messenger().on(Numbered.class, (from, message) -> arrived.add(message.number()));
        for (int i = 0; i < 100; i++) {
            sender.messenger().tell(lossy.peer("receiver"), new Numbered(i));
        }
        lossy.run(ofSeconds(1));
        return arrived;
    }
}
