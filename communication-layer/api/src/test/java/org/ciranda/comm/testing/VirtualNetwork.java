package org.ciranda.comm.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.jspecify.annotations.Nullable;

/**
 * Peers that exchange messages in virtual time, on the test's own thread. The same seed gives the same run. A peer's
 * name is its address.
 */
public final class VirtualNetwork {
    private record Event(long nanos, long sequence, Runnable action) {}

    private final long seed;
    private final SplittableRandom random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::nanos).thenComparingLong(Event::sequence));
    private final Map<String, VirtualPeer> peers = new HashMap<>();
    private BiPredicate<String, String> cut = (from, to) -> false;
    private Duration minDelay = Duration.ofNanos(200_000);
    private Duration maxDelay = Duration.ofMillis(1);
    private double loss;
    private long nanos;
    private long sequence;
    private long framesSent;

    public VirtualNetwork(long seed) {
        this.seed = seed;
        this.random = new SplittableRandom(seed);
    }

    /** Starts a peer. After a crash, starting the same name again restarts it with the same id and no state. */
    public VirtualPeer start(String name) {
        return start(peer(name));
    }

    /** Starts a peer whose id, site and address the test chooses. */
    public VirtualPeer start(Peer self) {
        VirtualPeer started = new VirtualPeer(this, self, random.split());
        VirtualPeer former = peers.put(self.address(), started);
        checkState(former == null || !former.isAlive(), "%s is running already", self);
        return started;
    }

    /** The identity that {@link #start(String)} gives to a name. All such peers are of one site. */
    public Peer peer(String name) {
        return new Peer(id("peer " + name), id("site"), name);
    }

    /** A new source of random numbers, for the test's own choices. */
    public RandomGenerator newRandom() {
        return random.split();
    }

    /** Each frame takes a random time in this range. Frames of one urgency between two peers stay in order. */
    public VirtualNetwork delay(Duration min, Duration max) {
        minDelay = min;
        maxDelay = max;
        return this;
    }

    /** Each frame is silently dropped with this probability. */
    public VirtualNetwork loss(double probability) {
        loss = probability;
        return this;
    }

    /** Silently drops the frames from one name to another, for the pairs that pass the test, until {@link #heal}. */
    public void cut(BiPredicate<String, String> pairs) {
        cut = cut.or(pairs);
    }

    /** Cuts the named peers off from all the others, both ways. */
    public void partition(Collection<String> names) {
        Set<String> side = Set.copyOf(names);
        cut((from, to) -> side.contains(from) != side.contains(to));
    }

    public void heal() {
        cut = (from, to) -> false;
    }

    public long nanos() {
        return nanos;
    }

    public long framesSent() {
        return framesSent;
    }

    public void run(Duration duration) {
        advance(() -> false, duration);
    }

    /** Runs until the condition holds, which is checked after every event. Fails the test if the limit comes first. */
    public void runUntil(BooleanSupplier condition, Duration limit) {
        if (!advance(condition, limit)) {
            throw new AssertionError("The condition did not hold within " + limit + " (seed " + seed + ")");
        }
    }

    /** Makes a call that answers through a callback, and runs until it has, for ten minutes at most. */
    public <T> T await(Consumer<Consumer<T>> call) {
        List<T> answers = new ArrayList<>();
        call.accept(answers::add);
        runUntil(() -> !answers.isEmpty(), Duration.ofMinutes(10));
        return answers.get(0);
    }

    void at(long time, Runnable action) {
        events.add(new Event(Math.max(time, nanos), sequence++, action));
    }

    @Nullable
    VirtualPeer find(String address) {
        return peers.get(address);
    }

    boolean isCut(Peer from, Peer to) {
        return cut.test(from.address(), to.address());
    }

    /** Counts a frame, and draws whether it is lost. */
    boolean losesNextFrame() {
        framesSent++;
        return loss > 0 && random.nextDouble() < loss;
    }

    long nextArrival() {
        return nanos + random.nextLong(minDelay.toNanos(), maxDelay.toNanos() + 1);
    }

    private boolean advance(BooleanSupplier done, Duration limit) {
        long end = nanos + limit.toNanos();
        while (!done.getAsBoolean()) {
            if (events.isEmpty() || events.peek().nanos() > end) {
                nanos = end;
                return done.getAsBoolean();
            }
            Event next = events.remove();
            nanos = next.nanos();
            next.action().run();
        }
        return true;
    }

    private Id id(String name) {
        return Id.of(Hashing.sha256().hashString(seed + " " + name, UTF_8).asBytes());
    }
}
