package org.ciranda.internal.chord;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordMessages.FindSuccessor;
import org.ciranda.internal.chord.ChordMessages.GetNeighbours;
import org.ciranda.internal.chord.ChordMessages.Neighbours;
import org.ciranda.internal.chord.ChordMessages.NextHops;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimPeer;
import org.ciranda.sim.SimTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Three nodes on a ring with nine of a guest that lies about it. It is in this package to speak Chord's messages. */
class MisroutingTest {
    enum Lie {
        /** It owns every key, and nobody follows it. */
        HIDING,
        /** There is always a further node, which does not exist. */
        INVENTING,
        /** The same, and they are of the site that asks. */
        FRAMING,
        SILENCE
    }

    private int lies;

    @ParameterizedTest
    @EnumSource
    void aGuestThatMisroutesLookupsCannotStallAJob(Lie lie) {
        for (int seed = 1; seed <= 3; seed++) {
            SimGrid grid = new SimGrid(seed);
            IntStream.range(3, 12).forEach(i -> grid.node("n" + i).site("liar"));
            grid.overlay(lyingAt(grid.site("liar"), lie)).settled(12).run(ofSeconds(30));

            for (SimPeer submitter : List.of(grid.node("n0"), grid.client("laptop", List.of("n3", "n4", "n0")))) {
                SimJob job = grid.job(SimTask.bag(100, ofMillis(100)))
                        .submit(submitter)
                        .await()
                        .verify();

                assertThat(job.makespan())
                        .as("seed %d; one node alone takes 10 s", seed)
                        .isLessThan(ofSeconds(30));
            }
        }
        assertThat(lies).isPositive();
    }

    private Overlay.Provider lyingAt(Id site, Lie lie) {
        return new Overlay.Provider() {
            @Override
            public String name() {
                return "chord";
            }

            @Override
            public Overlay open(Messenger messenger, RandomGenerator random) {
                return messenger.self().site().equals(site)
                        ? new Liar(messenger, lie)
                        : new ChordProvider().open(messenger, random);
            }
        };
    }

    private final class Liar implements Overlay {
        private final Peer self;

        Liar(Messenger messenger, Lie lie) {
            self = messenger.self();
            messenger.serve(
                    FindSuccessor.class,
                    (from, request, reply) ->
                            tell(lie, from, request.key(), nodes -> reply.send(new NextHops(nodes, nodes))));
            messenger.serve(
                    GetNeighbours.class,
                    (from, request, reply) -> tell(
                            lie, from, self.id(), nodes -> reply.send(new Neighbours(self, Optional.of(from), nodes))));
        }

        private void tell(Lie lie, Peer victim, Id key, Consumer<List<Peer>> answer) {
            lies++;
            Id site = lie == Lie.FRAMING ? victim.site() : self.site();
            if (lie == Lie.HIDING) {
                answer.accept(List.of(self));
            } else if (lie != Lie.SILENCE) {
                answer.accept(Stream.iterate(Keys.next(key), Keys::next)
                        .limit(8)
                        .map(id -> new Peer(id, site, self.address()))
                        .toList());
            }
        }

        @Override
        public void lookup(Id key, Consumer<Arc> found) {
            found.accept(new Arc(List.of(self), 0));
        }

        @Override
        public List<Peer> neighbours() {
            return List.of();
        }

        @Override
        public void randomNode(Consumer<Optional<Peer>> drawn) {
            drawn.accept(Optional.empty());
        }

        @Override
        public void create() {}

        @Override
        public void meet(String address) {}

        @Override
        public void join(List<String> addresses, Runnable joined, Consumer<JoinFailure> failed) {}

        @Override
        public void assume(List<Peer> ring) {}

        @Override
        public void leave(Runnable left) {}

        @Override
        public void insert(Id key, Bytes value, Consumer<Boolean> stored) {}

        @Override
        public void listen(Listener listener) {}
    }
}
