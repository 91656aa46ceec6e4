package org.ciranda.cli.common;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridBuilder;
import org.ciranda.GridException;
import org.ciranda.Invite;
import org.ciranda.internal.node.Addresses;
import org.ciranda.internal.node.GridAuthority;
import org.ciranda.internal.node.HomeFolder;
import org.ciranda.internal.node.InviteData;
import org.ciranda.internal.node.PeerSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which grid a command means: that of {@code --invite}, or else the home's. */
public final class GridOptions {
    @Option(names = "--invite", paramLabel = "FILE", description = "The grid's invite. Default: the home's.")
    private @Nullable Path inviteFile;

    @Option(names = "--peer", paramLabel = "HOST[:PORT]", description = "A node to try besides the invite's.")
    private List<String> peers = new ArrayList<>();

    @Option(
            names = "--no-discovery",
            description = "Do not look for nodes on the local network by mDNS, or announce one.")
    private boolean noDiscovery;

    /** Kept, as the file may be a pipe. */
    private @Nullable InviteData given;

    /** Whether there is a grid to enter. */
    public boolean exists(HomeFolder home) throws IOException {
        return inviteFile != null || !peers.isEmpty() || home.invite().isPresent();
    }

    /** The options as they were given, for a command that the user is to type next. */
    public List<String> arguments() {
        return Stream.concat(
                        Stream.ofNullable(inviteFile).flatMap(file -> Stream.of("--invite", file.toString())),
                        peers.stream().flatMap(peer -> Stream.of("--peer", peer)))
                .toList();
    }

    public InviteData invite(HomeFolder home) throws IOException {
        if (given == null && inviteFile != null) {
            try {
                given = InviteData.parse(Invite.read(inviteFile).text());
            } catch (GridException e) {
                throw CommandException.badInput(e);
            }
        }
        return given != null
                ? given
                : home.invite()
                        .orElseThrow(() -> CommandException.badInput(
                                home.folder() + " belongs to no grid: run \"ciranda init\", or give --invite FILE"));
    }

    /** For what only the home that made the grid can do. */
    public GridAuthority founder(HomeFolder home) {
        if (inviteFile != null) {
            throw CommandException.badInput(
                    "An invite cannot admit or expel a site: only the home where \"ciranda init\" made the grid can");
        }
        return new GridAuthority(home);
    }

    /** The addresses that the user gave. */
    public List<String> peers(HomeFolder home) throws IOException {
        Optional<String> setting = HomeSettings.of(home).text("peer");
        return (peers.isEmpty() ? setting.stream() : peers.stream())
                .map(peer -> Addresses.parse(peer).toString())
                .toList();
    }

    public Optional<Path> inviteFile() {
        return Optional.ofNullable(inviteFile);
    }

    /** For a client that needs more than the public API gives. */
    public PeerSettings settings(HomeFolder home) throws IOException {
        PeerSettings settings = new PeerSettings();
        settings.home = home;
        settings.discovery = !noDiscovery;
        peers(home).forEach(settings.peers::add);
        return settings;
    }

    public GridBuilder builder(HomeFolder home) throws IOException {
        GridBuilder builder = Grid.builder()
                .home(home.folder())
                .invite(Invite.parse(invite(home).text()));
        peers(home).forEach(builder::peer);
        return noDiscovery ? builder.withoutDiscovery() : builder;
    }
}
