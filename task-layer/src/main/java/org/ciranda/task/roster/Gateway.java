package org.ciranda.task.roster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.roster.RosterMessages.ListNodes;
import org.ciranda.task.roster.RosterMessages.Nodes;
import org.jspecify.annotations.Nullable;

/** A client's directory. It asks the node that answered last, and failing that every address that it knows. */
public final class Gateway implements Directory {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration HEAD_START = Duration.ofSeconds(1);
    private static final int REMEMBERED = 16;

    private final Messenger messenger;
    private final List<String> invited;
    private final Consumer<List<NodeInfo>> observer;
    private List<String> seen = List.of();
    private @Nullable String favourite;

    public Gateway(Messenger messenger, List<String> addresses, Consumer<List<NodeInfo>> observer) {
        this.messenger = messenger;
        this.invited = addresses;
        this.observer = observer;
    }

    @Override
    public void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
        new Enquiry(listed, failed).start();
    }

    private final class Enquiry {
        private final Consumer<List<NodeInfo>> listed;
        private final Consumer<String> failed;
        private final Set<String> unasked = new LinkedHashSet<>();
        private final List<String> reasons = new ArrayList<>();
        private final Alarm widen = new Alarm(messenger.loop(), this::askAll);
        private int unanswered;
        private boolean answered;

        Enquiry(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
            this.listed = listed;
            this.failed = failed;
        }

        void start() {
            unasked.addAll(invited);
            unasked.addAll(seen);
            if (favourite != null) {
                widen.after(HEAD_START);
                ask(favourite);
            } else {
                askAll();
            }
        }

        private void askAll() {
            widen.close();
            List.copyOf(unasked).forEach(this::ask);
            if (unanswered == 0) {
                failed.accept(reasons.isEmpty() ? "no address of a node is known" : String.join("; ", reasons));
            }
        }

        private void ask(String address) {
            unasked.remove(address);
            unanswered++;
            messenger.ask(Peer.at(address), new ListNodes(), PATIENCE, reply -> replied(address, reply), failure -> {
                unanswered--;
                reasons.add(address + ": " + failure.reason());
                if (!answered) {
                    askAll();
                }
            });
        }

        private void replied(String address, Nodes reply) {
            if (!answered) {
                answered = true;
                widen.close();
                favourite = address;
                seen = reply.nodes().stream()
                        .limit(REMEMBERED)
                        .map(node -> node.peer().address())
                        .toList();
                observer.accept(reply.nodes());
                listed.accept(reply.nodes());
            }
        }
    }
}
