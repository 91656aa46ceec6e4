package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Five real nodes in two network namespaces, which one cable joins and nothing else reaches. */
class PartitionIT {
    private static final Path CIRANDA = Shell.CHECKOUT.resolve("ciranda");

    @AutoClose
    private final Shell shell = new Shell();

    PartitionIT() throws Exception {}

    @Test
    void aGridThatIsSplitAndHealedIsOneRingAndEndsItsJob() throws Exception {
        Child probe = shell.start("sh", "-c", "nsenter -V && unshare -rn ip link add left type veth peer name right");
        assumeTrue(probe.status() == 0, () -> "Network namespaces cannot be made here: " + probe.err());
        Side two = new Side(shell.start("unshare", "-rn", "sh", "-c", "echo up; exec sleep 900"), "10.0.0.2");
        Side three = new Side(two.start("unshare", "-n", "sh", "-c", "echo up; exec sleep 900"), "10.0.0.3");
        two.ip("link add cable type veth peer name cable netns " + three.pid());
        two.plugIn();
        three.plugIn();
        three.start(CIRANDA, "init", "--site", "lab").succeeds();
        for (Side side : new Side[] {three, two, three, two, three}) {
            side.start(CIRANDA, "node", "--json", "--slots", 1, "--listen", side.address + ":0")
                    .await("\"ready\"");
        }

        Chores chores = new Chores(shell.folder.toString());
        Child client = three.start("sh", Programs.line(Submitter.class, shell.home, shell.folder));
        client.until(
                "tasks on both sides",
                () -> chores.runs().stream().map(Chores.Run::node).distinct().count() >= 4);
        two.loseFramesTo(three);
        three.loseFramesTo(two);
        client.until("two rings", () -> three.sees() == 3 && two.sees() == 2);
        two.ip("neighbour flush dev cable nud permanent");
        three.ip("neighbour flush dev cable nud permanent");
        client.until("one ring", () -> two.sees() == 5 && three.sees() == 5);
        chores.openGate();

        assertThat(client.succeeds().out().strip())
                .isEqualTo(Chores.numbers(Submitter.TASKS).toString());
    }

    /** A namespace, kept open by a process that sleeps in it. */
    private final class Side {
        private final Child sleeper;
        private final String address;

        Side(Child sleeper, String address) throws Exception {
            this.sleeper = sleeper;
            this.address = address;
            sleeper.await("^up\n");
        }

        long pid() {
            return sleeper.process().pid();
        }

        Child start(Object program, Object... arguments) throws Exception {
            Stream<Object> enter = Stream.of("-t", pid(), "-U", "-n", "--preserve-credentials", program);
            return shell.start(
                    "nsenter", Stream.concat(enter, Stream.of(arguments)).toArray());
        }

        void ip(String command) throws Exception {
            start("ip", (Object[]) command.split(" ", -1)).succeeds();
        }

        void plugIn() throws Exception {
            ip("link set lo up");
            ip("address add " + address + "/24 dev cable");
            ip("link set cable up");
        }

        /** Silently, as a failed switch does: they go to a hardware address that nobody has. */
        void loseFramesTo(Side other) throws Exception {
            ip("neighbour replace " + other.address + " lladdr 02:00:00:00:00:01 dev cable nud permanent");
        }

        int sees() throws Exception {
            Child nodes = start(CIRANDA, "nodes", "--json");
            return nodes.status() == 0 ? nodes.json().get("nodes").size() : 0;
        }
    }

    static final class Submitter {
        static final int TASKS = 5_000;

        private Submitter() {}

        public static void main(String[] args) {
            try (Grid grid = Grid.builder().home(Path.of(args[0])).connect()) {
                System.out.println(grid.job("split")
                        .code(Chores.class)
                        .map(Chores.numbers(TASKS), new Chores(args[1]).dawdling())
                        .await());
            }
        }
    }
}
