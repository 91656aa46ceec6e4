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
 * A client's directory. It asks the node that answered last, and if that fails, every address that it knows. It uses
 * the answer of another site's node only if none of its own site's nodes answers.
 */
public final class RemoteDirectory implements NodeDirectory {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LAST_NODE_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration OWN_SITE_TIMEOUT = Duration.ofSeconds(3);
    private static final int MAX_REMEMBERED_ADDRESSES = 16;

    private final Messenger messenger;
    private final List<String> inviteAddresses;
    private final Consumer<List<NodeInfo>> observer;
    private List<String> learnedAddresses = List.of();
    private @Nullable String lastAnswered;

    public RemoteDirectory(Messenger messenger, List<String> addresses, Consumer<List<NodeInfo>> observer) {
        this.messenger = messenger;
        this.inviteAddresses = addresses;
        this.observer = observer;
    }

    @Override
    public void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
        new Query(listed, failed).start();
    }

    private List<String> ownAddresses(List<NodeInfo> nodes) {
        return nodes.stream()
                .map(NodeInfo::peer)
                .filter(messenger::isOfOwnSite)
                .limit(MAX_REMEMBERED_ADDRESSES)
                .map(Peer::address)
                .toList();
    }

    private final class Query {
        private final Consumer<List<NodeInfo>> listed;
        private final Consumer<String> failed;
        private final Set<String> asked = new HashSet<>();
        private final List<String> reasons = new ArrayList<>();
        private final ResettableTimer askAllTimer = new ResettableTimer(messenger.loop(), this::askAll);
        private final ResettableTimer giveUpTimer = new ResettableTimer(messenger.loop(), this::giveUp);
        private @Nullable List<NodeInfo> guestAnswer;
        private int unanswered;
        private boolean ended;

        Query(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
            this.listed = listed;
            this.failed = failed;
        }

        void start() {
            if (lastAnswered != null) {
                askAllTimer.after(LAST_NODE_TIMEOUT);
                ask(lastAnswered);
            } else {
                askAll();
            }
        }

        private void askAll() {
            askAllTimer.close();
            Iterables.concat(inviteAddresses, learnedAddresses).forEach(this::ask);
            if (unanswered == 0) {
                giveUp();
            }
        }

        private void ask(String address) {
            if (!ended && asked.add(address)) {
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
            if (messenger.isOfOwnSite(from) && !ended) {
                lastAnswered = address;
                learnedAddresses = ownAddresses(nodes);
                finish(nodes);
            } else if (!ended) {
                guestAnswer = nodes;
                giveUpTimer.within(OWN_SITE_TIMEOUT);
                ownAddresses(nodes).forEach(this::ask);
                askAll();
            }
        }

        private void giveUp() {
            if (!ended && guestAnswer != null) {
                finish(guestAnswer);
            } else if (!ended) {
                ended = true;
                failed.accept(reasons.isEmpty() ? "no address of a node is known" : String.join("; ", reasons));
            }
        }

        private void finish(List<NodeInfo> nodes) {
            ended = true;
            askAllTimer.close();
            giveUpTimer.close();
            observer.accept(nodes);
            listed.accept(nodes);
        }
    }
}
