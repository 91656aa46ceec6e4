package org.ciranda.internal.raft;

import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.internal.raft.RaftMessages.AppendEntries;
import org.ciranda.internal.raft.RaftMessages.Heartbeat;
import org.ciranda.internal.raft.RaftMessages.RequestVote;

/** Passes Raft's requests to the right one of this node's groups. */
@FunctionalInterface
public interface RaftRouter {
    /** Gives the group's member on this node to the handler, or else refuses the request. */
    void route(Peer from, long group, Reply<?> reply, Consumer<RaftNode> handler);

    /** Serves Raft's requests from the peers of this node's own site. */
    static void serve(Messenger messenger, RaftRouter router) {
        messenger.serveSite(
                RequestVote.class,
                (from, request, reply) ->
                        router.route(from, request.group(), reply, node -> node.requestVote(from, request, reply)));
        messenger.serveSite(
                Heartbeat.class,
                (from, request, reply) ->
                        router.route(from, request.group(), reply, node -> node.heartbeat(from, request, reply)));
        messenger.serveSite(
                AppendEntries.class,
                (from, request, reply) ->
                        router.route(from, request.group(), reply, node -> node.appendEntries(from, request, reply)));
    }
}
