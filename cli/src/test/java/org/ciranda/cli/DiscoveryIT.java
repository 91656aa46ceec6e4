package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.internal.node.HomeFolder;
import org.ciranda.internal.node.InviteData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Machines in network namespaces on one bridge, which nothing else reaches. Each has a bridge like Docker's too. */
class DiscoveryIT {
    private static final Path CIRANDA = Shell.CHECKOUT.resolve("ciranda");
    private static final String SLEEP = "echo up; exec sleep 900";

    @AutoClose
    private final Shell shell = new Shell();

    DiscoveryIT() throws Exception {}

    @Test
    void nodesWithNoLiveAddressFindTheirOwnGridAndNoOther() throws Exception {
        Child probe = shell.start("sh", "-c", "nsenter -V && unshare -rn ip link add lan type bridge");
        assumeTrue(probe.status() == 0, () -> "Network namespaces cannot be made here: " + probe.err());
        Child lan = shell.start(
                "unshare",
                "-rn",
                "sh",
                "-c",
                "ip link add lan type bridge mcast_snooping 0; ip link set lan up; " + SLEEP);
        lan.await("up\n");
        List<Child> machines = new ArrayList<>();
        for (int number = 1; number <= 3; number++) {
            machines.add(plugIn(lan, number));
        }
        Path ours = deadInvite("ours");
        Path theirs = deadInvite("theirs");

        List<Child> nodes = new ArrayList<>();
        for (Child machine : machines) {
            nodes.add(in(
                    machine,
                    CIRANDA,
                    "node",
                    "--json",
                    "--threads",
                    "--invite",
                    ours,
                    "--home",
                    "node" + nodes.size()));
        }
        Child stranger = in(
                machines.get(0),
                CIRANDA,
                "node",
                "--json",
                "--threads",
                "--invite",
                theirs,
                "--home",
                "stranger",
                "--listen",
                ":7500",
                "--advertise",
                "10.0.0.1");
        for (Child node : Iterables.concat(nodes, List.of(stranger))) {
            node.await("\"ready\".*\n");
        }

        nodes.get(0).until("one ring", () -> seenFrom(machines.get(1), ours).size() == 3);
        assertThat(seenFrom(machines.get(1), ours))
                .containsExactlyInAnyOrder("10.0.0.1:7464", "10.0.0.2:7464", "10.0.0.3:7464");
        assertThat(seenFrom(machines.get(2), theirs)).containsExactly("10.0.0.1:7500");
        assertThat(seenFrom(machines.get(2), theirs, "--no-discovery"))
                .as("remembered")
                .containsExactly("10.0.0.1:7500");
    }

    private Child plugIn(Child lan, int number) throws Exception {
        Child machine = in(
                lan,
                "unshare",
                "-n",
                "sh",
                "-c",
                "ip link set lo up; ip link add docker0 type bridge; ip address add 172.17.0.1/16 dev docker0;"
                        + "ip link add plug type veth peer name socket; ip link set plug master docker0 up; ip link set socket up; ip link set docker0 up;"
                        + SLEEP);
        machine.await("up\n");
        in(
                        lan,
                        "sh",
                        "-ec",
                        "ip link add port%d type veth peer name eth0 netns %d; ip link set port%d master lan up"
                                .formatted(number, machine.process().pid(), number))
                .succeeds();
        in(machine, "sh", "-ec", "ip address add 10.0.0.%d/24 dev eth0; ip link set eth0 up".formatted(number))
                .succeeds();
        return machine;
    }

    /** Its one address is on the bridge, where nothing listens. */
    private Path deadInvite(String name) throws IOException {
        InviteData invite = new HomeFolder(shell.folder.resolve("founder of " + name)).init(name, "tcp", "chord");
        return shell.write(name + ".invite", invite.at(List.of("10.0.0.3:1")).text());
    }

    private List<String> seenFrom(Child machine, Path invite, Object... options) throws Exception {
        Child nodes = in(
                machine,
                CIRANDA,
                Stream.concat(Stream.of("nodes", "--json", "--invite", invite), Stream.of(options))
                        .toArray());
        return nodes.status() == 0
                ? nodes.json().findValues("address").stream()
                        .map(JsonNode::asText)
                        .toList()
                : List.of();
    }

    private Child in(Child namespace, Object program, Object... arguments) throws IOException {
        Stream<Object> enter =
                Stream.of("-t", namespace.process().pid(), "-U", "-n", "--preserve-credentials", program);
        return shell.start("nsenter", Stream.concat(enter, Stream.of(arguments)).toArray());
    }
}
