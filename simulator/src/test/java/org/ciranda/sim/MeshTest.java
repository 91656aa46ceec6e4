package org.ciranda.sim;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.internal.mesh.MeshProvider;
import org.ciranda.p2p.Overlay;
import org.junit.jupiter.api.Test;

class MeshTest extends OverlayContract {
    MeshTest() {
        super(new MeshProvider());
    }

    @Test
    void everyNodeKnowsEveryOtherAndALookupTakesOneHop() {
        SimGrid grid = grid(1).settled(1);
        IntStream.range(1, 50).forEach(i -> grid.start("n" + i));
        grid.run(ofSeconds(3));

        assertThat(grid.ring())
                .allSatisfy(node -> assertThat(node.overlay().neighbours()).hasSize(49));
        assertThat(meanHopsOfRightLookups(grid, 1000))
                .as("none when the asker is the owner")
                .isBetween(0.95, 1.0);
    }

    @Test
    void nobodyIsEvictedOnHearsay() {
        SimGrid grid = grid(2).settled(8);
        List<SimNode> ring = grid.ring();
        List<String> disturbed = new ArrayList<>();
        ring.subList(2, 8)
                .forEach(node -> node.overlay().listen(new Overlay.Listener() {
                    @Override
                    public void neighboursChanged() {
                        disturbed.add(node.name());
                    }
                }));

        grid.network()
                .cut((from, to) ->
                        from.equals(ring.get(0).name()) && to.equals(ring.get(1).name()));
        grid.run(ofSeconds(120));

        assertThat(ring.get(0).overlay().neighbours())
                .doesNotContain(ring.get(1).peer());
        assertThat(disturbed).isEmpty();
    }

    @Test
    void everyoneLearnsOfANodeThatFellSilentWithinHalfAMinute() {
        SimGrid grid = grid(3).settled(50);

        grid.node("n7").powerOff();
        grid.run(ofSeconds(30));

        assertThat(grid.ring())
                .allSatisfy(node -> assertThat(node.overlay().neighbours()).hasSize(48));
    }
}
