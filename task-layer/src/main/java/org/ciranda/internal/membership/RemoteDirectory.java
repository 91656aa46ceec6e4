package org.ciranda.internal.membership;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.membership.MembershipMessages.ListNodes;
import org.ciranda.internal.protocol.NodeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A client's directory. It asks the node that answered last, and failing that every address that it knows. It believes a
 * node of another site only when none of its own answers.
 */
public final class RemoteDirectory implements NodeDirectory {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration HEAD_START = Duration.ofSeconds(1);
    private static final Duration FOR_OUR_OWN = Duration.ofSeconds(3);
    private static final int REMEMBERED = 16;

    private final Messenger messenger;
    private final List<String> invited;
    private final Consumer<List<NodeInfo>> observer;
    private List<String> seen = List.of();
    private @Nullable String favourite;

    public RemoteDirectory(Messenger messenger, List<String> addresses, Consumer<List<NodeInfo>> observer) {
        this.messenger = messenger;
        this.invited = addresses;
        this.observer = observer;
    }

    @Override
    public void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
        new Enquiry(listed, failed).start();
    }

    private List<String> ownAddresses(List<NodeInfo> nodes) {
        return nodes.stream()
                .map(NodeInfo::peer)
                .filter(messenger::isOfOwnSite)
                .limit(REMEMBERED)
                .map(Peer::address)
                .toList();
    }

    private final class Enquiry {
        private final Consumer<List<NodeInfo>> listed;
        private final Consumer<String> failed;
        private final Set<String> asked = new HashSet<>();
        private final List<String> reasons = new ArrayList<>();
        private final ResettableTimer widen = new ResettableTimer(messenger.loop(), this::askAll);
        private final ResettableTimer makeDo = new ResettableTimer(messenger.loop(), this::giveUp);
        private @Nullable List<NodeInfo> hearsay;
        private int unanswered;
        private boolean over;

        Enquiry(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
            this.listed = listed;
            this.failed = failed;
        }

        void start() {
            if (favourite != null) {
                widen.after(HEAD_START);
                ask(favourite);
            } else {
                askAll();
            }
        }

        private void askAll() {
            widen.close();
            Iterables.concat(invited, seen).forEach(this::ask);
            if (unanswered == 0) {
                giveUp();
            }
        }

        private void ask(String address) {
            if (!over && asked.add(address)) {
                unanswered++;
                messenger.askAt(
                        address,
                        new ListNodes(),
                        TIMEOUT,
                        (from, reply) -> replied(address, from, reply.nodes()),
                        failure -> {
                            unanswered--;
                            reasons.add(address + ": " + failure.reason());
                            askAll();
                        });
            }
        }

        private void replied(String address, Peer from, List<NodeInfo> nodes) {
            unanswered--;
            if (messenger.isOfOwnSite(from) && !over) {
                favourite = address;
                seen = ownAddresses(nodes);
                finish(nodes);
            } else if (!over) {
                hearsay = nodes;
                makeDo.within(FOR_OUR_OWN);
                ownAddresses(nodes).forEach(this::ask);
                askAll();
            }
        }

        private void giveUp() {
            if (!over && hearsay != null) {
                finish(hearsay);
            } else if (!over) {
                over = true;
                failed.accept(reasons.isEmpty() ? "no address of a node is known" : String.join("; ", reasons));
            }
        }

        private void finish(List<NodeInfo> nodes) {
            over = true;
            widen.close();
            makeDo.close();
            observer.accept(nodes);
            listed.accept(nodes);
        }
    }
}
