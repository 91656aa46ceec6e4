package org.ciranda.chord;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.ciranda.chord.ChordMessages.Item;
import org.ciranda.chord.ChordMessages.Store;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;

/** The inserted values that this node holds. It lets go of one only when its next owner has confirmed. */
final class Shelf {
    static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Small enough for all of it to be handed over in one message. */
    private static final int MAX_BYTES = 16 << 20;

    private static final int ITEM_OVERHEAD = 64;

    private final Messenger messenger;
    private final BiConsumer<Id, Bytes> onStored;
    private final Map<Id, Item> items = new TreeMap<>();
    private long bytes;

    Shelf(Messenger messenger, BiConsumer<Id, Bytes> onStored) {
        this.messenger = messenger;
        this.onStored = onStored;
    }

    void store(List<Item> arriving, Reply<Done> reply) {
        if (bytes + arriving.stream().mapToLong(Shelf::size).sum() > MAX_BYTES) {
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

    void handOver(Peer heir, Predicate<Id> keys, Runnable then) {
        List<Item> leaving =
                items.values().stream().filter(item -> keys.test(item.key())).toList();
        if (leaving.isEmpty()) {
            then.run();
            return;
        }
        messenger.ask(
                heir,
                new Store(leaving),
                PATIENCE,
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
