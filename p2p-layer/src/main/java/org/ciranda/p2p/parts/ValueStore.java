package org.ciranda.p2p.parts;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;
import org.ciranda.p2p.Keys;

/** The inserted values that this node holds. It deletes a value only when the next owner has confirmed storing it. */
public final class ValueStore {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Small enough that all values can be handed over in one message. */
    private static final int MAX_BYTES = 16 << 20;

    private static final int ITEM_OVERHEAD = 64;

    @Tag(200)
    record StoreValues(List<Item> items) implements Request<Done> {}

    record Item(Id key, Bytes value) {}

    private final Messenger messenger;
    private final Supplier<Optional<Peer>> predecessor;
    private final BiConsumer<Id, Bytes> onStored;
    private final Map<Id, Item> items = new TreeMap<>();
    private long bytes;

    public ValueStore(
            Messenger messenger,
            MessageGate gate,
            Supplier<Optional<Peer>> predecessor,
            BiConsumer<Id, Bytes> onStored) {
        this.messenger = messenger;
        this.predecessor = predecessor;
        this.onStored = onStored;
        gate.serve(StoreValues.class, (from, request, reply) -> {
            store(request.items(), reply);
            handOverToPredecessor();
        });
    }

    /** Stores a value at its owner. */
    public void insert(Peer owner, Id key, Bytes value, Consumer<Boolean> stored) {
        StoreValues request = new StoreValues(List.of(new Item(key, value)));
        messenger.ask(owner, request, TIMEOUT, done -> stored.accept(true), failure -> stored.accept(false));
    }

    /**
     * Hands over the values that this node no longer owns. They pass from node to node until they reach their owner.
     */
    public void handOverToPredecessor() {
        Id self = messenger.self().id();
        predecessor
                .get()
                .ifPresent(nextOwner -> handOver(nextOwner, key -> !Keys.within(nextOwner.id(), key, self), () -> {}));
    }

    /** Gives every value to the successor, if there is one. */
    public void leave(Optional<Peer> successor, Runnable then) {
        successor.ifPresentOrElse(nextOwner -> handOver(nextOwner, key -> true, then), then);
    }

    private void store(List<Item> arriving, Reply<Done> reply) {
        if (bytes + arriving.stream().mapToLong(ValueStore::size).sum() > MAX_BYTES) {
            reply.refuse("it holds too many values");
            return;
        }
        for (Item item : arriving) {
            Item replaced = items.put(item.key(), item);
            bytes += size(item) - (replaced == null ? 0 : size(replaced));
            if (!item.equals(replaced)) {
                onStored.accept(item.key(), item.value());
            }
        }
        reply.send(new Done());
    }

    private void handOver(Peer nextOwner, Predicate<Id> keys, Runnable then) {
        List<Item> leaving =
                items.values().stream().filter(item -> keys.test(item.key())).toList();
        if (leaving.isEmpty()) {
            then.run();
            return;
        }
        messenger.ask(
                nextOwner,
                new StoreValues(leaving),
                TIMEOUT,
                done -> {
                    leaving.forEach(item -> bytes -= items.remove(item.key(), item) ? size(item) : 0);
                    then.run();
                },
                failure -> then.run());
    }

    private static long size(Item item) {
        return (long) item.value().size() + ITEM_OVERHEAD;
    }
}
