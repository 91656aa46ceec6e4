package org.ciranda.internal.data;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.internal.protocol.DataMessages.ReadMode;
import org.ciranda.internal.protocol.DataMessages.ReadRefs;
import org.ciranda.internal.protocol.DataMessages.RefValues;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;

/** Asks one keeper what refs stand for. It asks for many at a time, and for each only once, however many wait for it. */
public final class RefPoller {
    private static final int MAX_REFS_PER_REQUEST = 256;

    /** @param notReady runs if the keeper says that the value is yet to come, and perhaps again later */
    private record Reader(Consumer<RefValue> read, Runnable notReady) {}

    private final KeeperCalls keeper;
    private final CoalescedTask ask;
    private final Map<RefId, List<Reader>> readers = new LinkedHashMap<>();
    private final Map<ReadMode, List<RefId>> unasked = new EnumMap<>(ReadMode.class);
    private final Set<RefId> pending = new HashSet<>();
    private Optional<String> gone = Optional.empty();

    public RefPoller(Loop loop, KeeperCalls keeper) {
        this.keeper = keeper;
        this.ask = new CoalescedTask(loop, this::ask);
    }

    /** @param missing whether the value's blobs were not where the keeper last said */
    public void read(RefId ref, boolean missing, Consumer<RefValue> read, Runnable notReady) {
        if (gone.isPresent()) {
            read.accept(RefValue.gone(ref, gone.get()));
            return;
        }
        List<Reader> its = readers.computeIfAbsent(ref, unused -> new ArrayList<>());
        its.add(new Reader(read, notReady));
        if (its.size() == 1) {
            enqueue(ref, missing ? ReadMode.MISSING : ReadMode.AT_ONCE);
        }
        if (missing || pending.contains(ref)) {
            notReady.run();
        }
    }

    public boolean isIdle() {
        return readers.isEmpty();
    }

    /** The keeper will never answer. Every reader, now or later, is given this error. */
    public void close(String why) {
        gone = Optional.of(why);
        unasked.clear();
        List.copyOf(readers.keySet()).forEach(ref -> deliver(RefValue.gone(ref, why)));
    }

    private void enqueue(RefId ref, ReadMode mode) {
        unasked.computeIfAbsent(mode, unused -> new ArrayList<>()).add(ref);
        ask.request();
    }

    private void ask() {
        unasked.forEach((mode, refs) -> Lists.partition(refs, MAX_REFS_PER_REQUEST)
                .forEach(some -> keeper.call(new ReadRefs(keeper.job(), some, mode), reply -> answered(some, reply))));
        unasked.clear();
    }

    private void answered(List<RefId> asked, RefValues reply) {
        Set<RefId> ready = reply.values().stream().map(RefValue::ref).collect(Collectors.toSet());
        for (RefId ref : asked) {
            List<Reader> its = readers.get(ref);
            if (its != null && !ready.contains(ref)) {
                enqueue(ref, ReadMode.WAIT);
                if (!reply.truncated() && pending.add(ref)) {
                    List.copyOf(its).forEach(reader -> reader.notReady.run());
                }
            }
        }
        reply.values().forEach(this::deliver);
    }

    private void deliver(RefValue value) {
        pending.remove(value.ref());
        Objects.requireNonNullElse(readers.remove(value.ref()), List.<Reader>of())
                .forEach(reader -> reader.read.accept(value));
    }
}
