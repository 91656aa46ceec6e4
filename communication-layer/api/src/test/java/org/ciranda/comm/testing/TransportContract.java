package org.ciranda.comm.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.testing.EchoPeer.Echo;
import org.ciranda.comm.testing.EchoPeer.Echoed;
import org.ciranda.comm.testing.EchoPeer.Ignored;
import org.ciranda.comm.testing.EchoPeer.Note;
import org.ciranda.comm.testing.EchoPeer.Ping;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The tests that every transport must pass, real or simulated. */
@Timeout(60)
public abstract class TransportContract {
    protected abstract EchoPeer node();

    protected abstract EchoPeer client();

    /** Ends a peer as its process's end would, so that nothing listens at its address. */
    protected abstract void kill(EchoPeer peer);

    /** Lets time pass until there is a result. */
    protected abstract <T> T await(CompletableFuture<T> result);

    @Test
    void aClientIsKnownForWhoItIsAndAnsweredOverItsOwnLink() {
        EchoPeer node = node();
        EchoPeer client = client();

        Echoed echoed = await(client.ask(Peer.at(node.self().address()), new Echo(Bytes.utf8("hello"))));

        assertThat(echoed).isEqualTo(new Echoed(client.self(), Bytes.utf8("hello")));
        assertThat(await(node.ask(client.self(), new Ping()))).isEqualTo(new Done());
    }

    @Test
    void aBurstArrivesWholeAndInOrder() {
        EchoPeer sender = node();
        EchoPeer receiver = node();
        List<Integer> numbers = IntStream.range(0, 5_000).boxed().toList();

        numbers.forEach(
                number -> sender.loop().execute(() -> sender.messenger.tell(receiver.self(), new Note(number))));
        await(sender.ask(receiver.self(), new Echo(Bytes.EMPTY)));

        assertThat(List.copyOf(receiver.notes)).isEqualTo(numbers);
    }

    @Test
    void aHeartbeatOvertakesALargeValue() {
        EchoPeer node = node();
        EchoPeer other = node();
        byte[] large = new byte[8 << 20];
        new Random(1).nextBytes(large);

        CompletableFuture<Echoed> echo = new CompletableFuture<>();
        CompletableFuture<Boolean> overtook = new CompletableFuture<>();

        other.loop().execute(() -> {
            other.messenger.ask(
                    node.self(), new Echo(Bytes.wrap(large)), EchoPeer.TIMEOUT, echo::complete, failure -> {});
            other.messenger.ask(
                    node.self(),
                    new Ping(),
                    EchoPeer.TIMEOUT,
                    done -> overtook.complete(!echo.isDone()),
                    failure -> {});
        });

        assertThat(await(overtook)).isTrue();
        assertThat(await(echo).bytes()).isEqualTo(Bytes.wrap(large));
    }

    @Test
    void nodesThatDialEachOtherAtOnceAreBothAnswered() {
        EchoPeer one = node();
        EchoPeer two = node();

        await(CompletableFuture.allOf(one.ask(two.self(), new Ping()), two.ask(one.self(), new Ping())));

        assertThat(one.pings).hasValue(1);
        assertThat(two.pings).hasValue(1);
    }

    @Test
    void aRequestThatIsNotAnsweredTimesOut() {
        EchoPeer node = node();

        assertThatThrownBy(() -> await(client().ask(node.self(), new Ignored(), Duration.ofMillis(200))))
                .hasMessageContaining("TIMED_OUT");
    }

    @Test
    void aPeerThatDiesIsReportedAndThenUnreachable() {
        EchoPeer doomed = node();
        EchoPeer survivor = node();
        await(survivor.ask(doomed.self(), new Ping()));

        kill(doomed);

        assertThat(await(survivor.firstLoss)).isEqualTo(doomed.self());
        assertThatThrownBy(() -> await(survivor.ask(doomed.self(), new Ping())))
                .hasMessageContainingAll("UNREACHABLE", "connection refused");
    }

    @Test
    void aMessageSentJustBeforeClosingArrives() {
        EchoPeer leaving = node();
        EchoPeer staying = node();
        await(leaving.ask(staying.self(), new Ping()));

        await(CompletableFuture.runAsync(
                () -> {
                    leaving.messenger.tell(staying.self(), new Note(7));
                    leaving.messenger.close();
                },
                leaving.loop()));
        kill(leaving);

        await(staying.firstLoss);
        assertThat(staying.notes).containsExactly(7);
    }

    @Test
    void nothingGoesToAnotherNodeThatHasTakenAnAddressOver() {
        EchoPeer node = node();
        Peer former = new Peer(new Id(1, 2, 3), node.self().site(), node.self().address());

        assertThatThrownBy(() -> await(client().ask(former, new Ping()))).hasMessageContaining("UNREACHABLE");
        assertThat(node.pings).hasValue(0);
    }
}
