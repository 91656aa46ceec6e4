package org.ciranda.internal.keeper.data;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.protocol.DataMessages.ReadMode;
import org.ciranda.internal.protocol.DataMessages.ReadRefs;
import org.ciranda.internal.protocol.DataMessages.RefValues;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;

/** Knows what the refs that a job's tasks hold stand for, and where their blobs are. It asks other jobs for theirs. */
final class RefResolver {
    /** Well within the reader's deadline. */
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);

    private static final int MAX_USERS = 3;

    /** The job's own graph. */
    interface Local {
        /** Empty while the value is yet to come. */
        Optional<RefValue> find(long key);

        /** Somebody waits for a value, which may have to be computed again. */
        void demand(long key);

        /** A reader has not found a value's blobs. */
        void check(RefValue value);
    }

    private final DataServices services;
    private final DataHost host;
    private final Local local;
    private final Map<RefId, RefValue> imported = new HashMap<>();
    private final Set<RefId> importing = new HashSet<>();
    private final Map<RefId, List<Peer>> users = new HashMap<>();
    private final SetMultimap<RefId, Runnable> waiters = LinkedHashMultimap.create();
    private final Map<RefId, BlobPins> relayed = new LinkedHashMap<>();

    RefResolver(DataServices services, DataHost host, Local local) {
        this.services = services;
        this.host = host;
        this.local = local;
    }

    /** Empty while the value is yet to come. */
    Optional<RefValue> find(RefId ref) {
        return (isLocal(ref) ? local.find(ref.key()) : Optional.ofNullable(imported.get(ref)))
                .map(value -> users.containsKey(ref)
                        ? value.at(
                                Stream.concat(users.get(ref).stream(), value.users().stream())
                                        .distinct()
                                        .toList(),
                                value.holders())
                        : value);
    }

    /** Runs an action when {@link #find} may have something new for a ref. */
    void await(RefId ref, Runnable action) {
        waiters.put(ref, action);
        if (isLocal(ref)) {
            local.demand(ref.key());
        } else {
            fetch(ref, false);
        }
    }

    void changed(RefId ref) {
        waiters.removeAll(ref).forEach(Runnable::run);
    }

    /** A node of the job's own site has a copy of a value. */
    void used(RefId ref, Peer node) {
        List<Peer> before = find(ref)
                .filter(value -> !value.blobs().isEmpty())
                .map(RefValue::users)
                .orElse(null);
        if (before != null && before.indexOf(node) != 0) {
            users.put(
                    ref,
                    Stream.concat(Stream.of(node), before.stream())
                            .distinct()
                            .limit(MAX_USERS)
                            .toList());
            if (!isLocal(ref)) {
                services.refs().get().used(ref, node);
            }
        }
    }

    /** Returns the nodes that were known to have a copy. */
    List<Peer> forget(RefId ref) {
        imported.remove(ref);
        Optional.ofNullable(relayed.remove(ref)).ifPresent(BlobPins::close);
        return Objects.requireNonNullElse(users.remove(ref), List.of());
    }

    /** Forgets the other jobs' values that pass a test. They are asked for again if need be. */
    void forgetImports(Predicate<RefId> unneeded) {
        imported.keySet().stream().filter(unneeded).toList().forEach(this::forget);
    }

    void serve(Peer reader, ReadRefs request, Reply<RefValues> reply) {
        boolean own = services.messenger().isOfOwnSite(reader);
        if (!own && !request.refs().stream().allMatch(this::isKnown)) {
            reply.refuse("the job has no such refs");
            return;
        }
        if (request.mode() == ReadMode.MISSING) {
            request.refs().forEach(this::missing);
        }
        new Poll(request, own, reply).start();
    }

    void close() {
        relayed.values().forEach(BlobPins::close);
    }

    /** The values among these that are ready, as many as fit in one reply. */
    static RefValues page(Stream<RefValue> ready) {
        List<List<RefValue>> batches = Limits.batches(
                ready.toList(),
                value -> (long) value.value().size() + value.error().length());
        return new RefValues(batches.isEmpty() ? List.of() : batches.get(0), batches.size() > 1);
    }

    private boolean isLocal(RefId ref) {
        return ref.job().equals(host.job().id());
    }

    /** Another site must not make this keeper read values that none of the job's tasks holds. */
    private boolean isKnown(RefId ref) {
        return isLocal(ref) || imported.containsKey(ref) || importing.contains(ref);
    }

    private void missing(RefId ref) {
        if (isLocal(ref)) {
            find(ref).filter(value -> !value.blobs().isEmpty()).ifPresent(local::check);
        } else if (imported.containsKey(ref)) {
            forget(ref);
            fetch(ref, true);
        }
    }

    private void fetch(RefId ref, boolean missing) {
        if (importing.add(ref)) {
            services.refs()
                    .get()
                    .read(
                            ref,
                            missing,
                            value -> services.messenger()
                                    .loop()
                                    .execute(() -> host.execute(() -> {
                                        importing.remove(ref);
                                        imported.put(ref, value);
                                        changed(ref);
                                    })));
        }
    }

    /** Other sites get blobs through this node alone, which is the one that knows whom the job has been given to. */
    private RefValue relay(RefValue value) {
        if (!value.blobs().isEmpty()) {
            BlobPins pins = services.blobs()
                    .newPins(BlobPins.VALUE_LINGER)
                    .servedTo(host::serves)
                    .relayedFrom(digest -> value.sources());
            pins.pin(value.blobs());
            Optional.ofNullable(relayed.put(value.ref(), pins)).ifPresent(BlobPins::close);
        }
        return value.at(List.of(), List.of(services.messenger().self()));
    }

    private final class Poll implements Runnable {
        final ReadRefs request;
        final boolean ownSite;
        final Reply<RefValues> reply;
        Loop.Timer timer = Loop.Timer.NONE;
        boolean answering;

        Poll(ReadRefs request, boolean ownSite, Reply<RefValues> reply) {
            this.request = request;
            this.ownSite = ownSite;
            this.reply = reply;
        }

        void start() {
            List<RefId> pending =
                    request.refs().stream().filter(ref -> find(ref).isEmpty()).toList();
            pending.forEach(ref -> await(ref, this));
            if (request.mode() == ReadMode.AT_ONCE
                    || pending.size() < request.refs().size()) {
                answer();
            } else {
                timer = services.messenger().loop().schedule(POLL_TIMEOUT, this::answer);
            }
        }

        /** It answers on a later turn, with all that has become ready in this one. */
        @Override
        public void run() {
            if (!answering) {
                answering = true;
                timer.cancel();
                services.messenger().loop().execute(this::answer);
            }
        }

        private void answer() {
            answering = true;
            request.refs().forEach(ref -> waiters.remove(ref, this));
            reply.send(page(request.refs().stream()
                    .map(RefResolver.this::find)
                    .flatMap(Optional::stream)
                    .map(value -> ownSite ? value : relay(value))));
        }
    }
}
