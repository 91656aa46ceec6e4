package org.ciranda.cli.sites;

import org.ciranda.admin.Home;
import picocli.CommandLine.Option;

/** What is fixed when a grid is made. */
public final class NewGridOptions {
    @Option(names = "--transport", paramLabel = "NAME", description = "tcp or jxta. Default: ${DEFAULT-VALUE}.")
    private String transport = Home.DEFAULT_TRANSPORT;

    @Option(names = "--overlay", paramLabel = "NAME", description = "chord or mesh. Default: ${DEFAULT-VALUE}.")
    private String overlay = Home.DEFAULT_OVERLAY;

    public void init(Home home, String site) {
        home.init(site, transport, overlay);
    }
}
