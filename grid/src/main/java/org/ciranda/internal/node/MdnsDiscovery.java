package org.ciranda.internal.node;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import javax.jmdns.JmDNS;
import javax.jmdns.ServiceEvent;
import javax.jmdns.ServiceInfo;
import javax.jmdns.ServiceListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the grid's nodes on the local network, by mDNS, and announces this one. An announcement has an address and a tag
 * that tells grids apart, and proves nothing: whoever answers there still has to show a certificate.
 */
final class MdnsDiscovery implements ServiceListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MdnsDiscovery.class);
    private static final String TYPE = "_ciranda._tcp.local.";
    private static final Duration QUERY_INTERVAL = Duration.ofSeconds(30);

    /** In each round of asking, since anybody on the network can announce anything. */
    private static final int MOST_ADDRESSES = 32;

    private final String tag;
    private final Consumer<String> found;
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final CountDownLatch closed = new CountDownLatch(1);

    private MdnsDiscovery(InviteData invite, Consumer<String> found) {
        // A hash of the grid's certificate, which every handshake's signatures stand for anyway.
        this.tag = Hashing.sha256()
                .hashBytes(invite.gridCertificate().array())
                .toString()
                .substring(0, 16);
        this.found = found;
    }

    /**
     * @param via an address of the interface to use
     * @param own where this node listens; empty for a client, which only asks
     * @param found receives addresses, on some other thread
     */
    static MdnsDiscovery start(InviteData invite, InetAddress via, Optional<String> own, Consumer<String> found) {
        MdnsDiscovery discovery = new MdnsDiscovery(invite, found);
        own.ifPresent(discovery.seen::add);
        Threads.named("discovery").newThread(() -> discovery.run(via, own)).start();
        return discovery;
    }

    @Override
    public void serviceResolved(ServiceEvent event) {
        String address = event.getInfo().getPropertyString("address");
        if (tag.equals(event.getInfo().getPropertyString("grid"))
                && address != null
                && seen.size() < MOST_ADDRESSES
                && seen.add(address)) {
            try {
                found.accept(Addresses.parse(address).toString());
            } catch (IllegalArgumentException e) {
                LOG.debug("An announcement has no address", e);
            }
        }
    }

    @Override
    public void serviceAdded(ServiceEvent event) {}

    @Override
    public void serviceRemoved(ServiceEvent event) {}

    @Override
    public void close() {
        closed.countDown();
    }

    private void run(InetAddress via, Optional<String> own) {
        // With no name of its own, JmDNS would look the host's up, and announce that.
        String name = "ciranda-" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
        try (JmDNS mdns = JmDNS.create(via, name)) {
            mdns.addServiceListener(TYPE, this);
            if (own.isPresent()) {
                int port = Addresses.parse(own.get()).getPort();
                mdns.registerService(
                        ServiceInfo.create(TYPE, name, port, 0, 0, Map.of("grid", tag, "address", own.get())));
            }
            while (!Uninterruptibles.awaitUninterruptibly(closed, QUERY_INTERVAL)) {
                seen.retainAll(own.stream().toList());
                mdns.removeServiceListener(TYPE, this);
                mdns.addServiceListener(TYPE, this);
            }
        } catch (IOException e) {
            LOG.info("The local network cannot be searched for other nodes: {}", e.getMessage());
        }
    }
}
