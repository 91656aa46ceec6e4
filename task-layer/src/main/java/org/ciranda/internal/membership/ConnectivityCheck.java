package org.ciranda.internal.membership;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.ScatterGather;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.protocol.YieldReason;

/** Finds out who can reach whom: it dials every node, and then has its own site's nodes do the same. */
public final class ConnectivityCheck {
    /** Each of them dials every node. */
    private static final int MAX_NODES_ASKED = 50;

    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** It names no address, so a node dials only those on its own roster. */
    public record ProbeRequest() implements Request<NodeReport> {}

    /** One node's Ciranda, why it stands back if it does, and what came of its dialling the others that it knows. */
    public record NodeReport(String version, Optional<YieldReason> yieldReason, List<ProbeResult> probes) {}

    /**
     * @param probes this peer's own
     * @param reports by those of the nodes {@code asked} that answered
     */
    public record Result(
            List<NodeInfo> nodes, List<ProbeResult> probes, List<Peer> asked, Map<Peer, NodeReport> reports) {}

    private final Messenger messenger;
    private final Consumer<Result> done;

    public ConnectivityCheck(Messenger messenger, Consumer<Result> done) {
        this.messenger = messenger;
        this.done = done;
    }

    /** This Ciranda's. */
    public static String version() {
        return Objects.requireNonNullElse(ConnectivityCheck.class.getPackage().getImplementationVersion(), "unknown");
    }

    /** A node's part. */
    public static void serve(
            Messenger messenger, NodeDirectory directory, Supplier<Optional<YieldReason>> yieldReason) {
        messenger.serveSite(
                ProbeRequest.class,
                (from, request, reply) -> directory.nodes(
                        nodes -> {
                            Set<String> others = addresses(nodes);
                            others.remove(messenger.self().address());
                            ProbeResult.probeAll(
                                    messenger,
                                    others,
                                    probes -> reply.send(new NodeReport(version(), yieldReason.get(), probes)));
                        },
                        reply::refuse));
    }

    /** @param known addresses to dial besides the nodes' */
    public void start(List<NodeInfo> nodes, List<String> known) {
        Set<String> addresses = addresses(nodes);
        addresses.addAll(known);
        ProbeResult.probeAll(messenger, addresses, probes -> askNodes(nodes, probes));
    }

    private void askNodes(List<NodeInfo> nodes, List<ProbeResult> probes) {
        List<Peer> asked = probes.stream()
                .flatMap(probe -> probe.answered().stream())
                .filter(messenger::isOfOwnSite)
                .distinct()
                .limit(MAX_NODES_ASKED)
                .toList();
        ScatterGather.from(
                messenger,
                asked,
                new ProbeRequest(),
                TIMEOUT,
                reports -> done.accept(new Result(nodes, probes, asked, reports)));
    }

    private static Set<String> addresses(List<NodeInfo> nodes) {
        Set<String> addresses = new LinkedHashSet<>();
        nodes.forEach(node -> addresses.add(node.peer().address()));
        return addresses;
    }
}
