package org.ciranda.cli.demo;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.ciranda.internal.node.Addresses;
import org.ciranda.internal.node.HomeFolder;
import org.ciranda.internal.node.LivePeer;
import org.ciranda.internal.node.PeerSettings;

/**
 * A node process of the demo. It starts at the first byte of its input, answers with a line, and lives until its input
 * ends. The demo kills its nodes before it ends, so that means that it was killed itself, and the nodes clean up for it.
 */
final class DemoNode {
    static final String READY = "ready";

    /** Ctrl-C reaches the nodes too. They outstay it, so that the demo can record its job as cancelled. */
    private static final Duration EXIT_DELAY = Duration.ofSeconds(3);

    private DemoNode() {}

    public static void main(String[] arguments) throws IOException {
        Path home = Path.of(arguments[0]);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Uninterruptibles.sleepUninterruptibly(EXIT_DELAY)));
        try {
            if (System.in.read() >= 0) {
                serve(home, Stream.of(arguments).skip(1).findFirst());
            }
            DemoGrid.delete(home);
        } catch (IOException anotherIsStillWriting) {
            // Each node deletes the home once it has stopped, so the last one succeeds.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    /** @param guest the name of its site, if it is a saboteur */
    private static void serve(Path home, Optional<String> guest) throws IOException {
        HomeFolder own = new HomeFolder(guest.map(home::resolve).orElse(home));
        PeerSettings settings = new PeerSettings();
        settings.home = own;
        settings.listen = Addresses.parse("127.0.0.1:0");
        settings.slots = 1;
        settings.steady = true;
        if (guest.isPresent()) {
            settings.aroundRunner = Saboteur::new;
        }
        try (LivePeer unused = LivePeer.node(settings, own.invite().orElseThrow())) {
            answerAndWait(READY);
        } catch (IOException e) {
            answerAndWait(String.valueOf(e.getMessage()));
        }
    }

    private static void answerAndWait(String line) throws IOException {
        System.out.println(line);
        System.in.transferTo(OutputStream.nullOutputStream());
    }
}
