package org.ciranda.p2p.parts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Failure;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.p2p.Overlay.JoinFailure;

/** A join's first step: greets every address, and goes on with the first answer, or says why each gave none. */
public final class BootstrapRequest<R extends Record> {
    /** Generous, for the first handshake of a JVM that has only just started. */
    public static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Consumer<R> onReply;
    private final Consumer<JoinFailure> failed;
    private final List<String> reasons = new ArrayList<>();
    private int unanswered;
    private boolean answered;

    private BootstrapRequest(int addresses, Consumer<R> onReply, Consumer<JoinFailure> failed) {
        this.unanswered = addresses;
        this.onReply = onReply;
        this.failed = failed;
    }

    public static <R extends Record> void send(
            Messenger messenger,
            List<String> addresses,
            Request<R> request,
            Consumer<R> onReply,
            Consumer<JoinFailure> failed) {
        if (addresses.isEmpty()) {
            failed.accept(new JoinFailure(false, "no address of another node is known"));
        }
        BootstrapRequest<R> pending = new BootstrapRequest<>(addresses.size(), onReply, failed);
        for (String address : addresses) {
            messenger.ask(
                    Peer.at(address),
                    request,
                    TIMEOUT,
                    pending::replied,
                    failure -> pending.unreachable(address, failure));
        }
    }

    /** What a newcomer is told when a live node has its id. */
    public static JoinFailure duplicateId(Peer other) {
        return new JoinFailure(true, "the live node at " + other.address() + " has the same id");
    }

    private void replied(R reply) {
        if (!answered) {
            answered = true;
            onReply.accept(reply);
        }
    }

    private void unreachable(String address, Failure failure) {
        reasons.add(address + ": " + failure.reason());
        if (--unanswered == 0) {
            failed.accept(new JoinFailure(false, String.join("; ", reasons)));
        }
    }
}
