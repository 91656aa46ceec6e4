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

/** The first step of a join: sends a request to every known address, and passes on the first reply. */
public final class BootstrapRequest<R extends Record> {
    /** Long enough for the first TLS handshake of a JVM that has just started. */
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

    /** The failure of a join when a live node already has the joining node's id. */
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
