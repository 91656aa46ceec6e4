package org.ciranda.cli.sites;

import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.ciranda.cli.common.CommandException;
import org.ciranda.comm.Middleware;
import org.ciranda.internal.node.HomeFolder;
import org.ciranda.internal.node.InviteData;
import org.ciranda.internal.node.PeerSettings;
import org.ciranda.p2p.Overlay;
import picocli.CommandLine.Option;

/** What is fixed when a grid is made. */
public final class NewGridOptions {
    @Option(names = "--transport", paramLabel = "NAME", description = "tcp or jxta. Default: ${DEFAULT-VALUE}.")
    private String transport = PeerSettings.DEFAULT_TRANSPORT;

    @Option(names = "--overlay", paramLabel = "NAME", description = "chord or mesh. Default: ${DEFAULT-VALUE}.")
    private String overlay = PeerSettings.DEFAULT_OVERLAY;

    public InviteData init(HomeFolder home, String site) throws IOException {
        requireKnown("transport", transport, Middleware.Provider.class, Middleware.Provider::name);
        requireKnown("overlay", overlay, Overlay.Provider.class, Overlay.Provider::name);
        return home.init(site, transport, overlay);
    }

    private static <P> void requireKnown(String what, String name, Class<P> type, Function<P, String> nameOf) {
        List<String> names = ServiceLoader.load(type).stream()
                .map(provider -> nameOf.apply(provider.get()))
                .sorted()
                .toList();
        if (!names.contains(name)) {
            throw CommandException.badInput(
                    "There is no %s \"%s\". There are: %s".formatted(what, name, String.join(", ", names)));
        }
    }
}
