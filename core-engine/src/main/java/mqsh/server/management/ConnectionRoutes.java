package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.QueueSubscription;
import mqsh.broker.session.SessionConsumers;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueType;

/** Connections, their channels and their consumers. Only a user with the monitoring tag sees those of other users. */
record ConnectionRoutes(MessageStats stats) {
    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get(
                        "connections vhosts/:vhost/connections connections/username/:user",
                        request -> request.list(visible(request).toList(), ConnectionRoutes::describe))
                .get("connections/:connection", request -> request.show(describe(clientIn(request, Role.MONITORING))))
                .delete(
                        "connections/:connection",
                        request -> close(request, List.of(clientIn(request, Role.ADMINISTRATOR))))
                .delete("connections/username/:user", request -> {
                    request.requireOwnOr(Role.ADMINISTRATOR, request.name("user"));
                    return close(request, visible(request).toList());
                })
                .get(
                        "channels vhosts/:vhost/channels",
                        request -> request.list(
                                visible(request)
                                        .flatMap(client -> client.channels().stream())
                                        .toList(),
                                session -> describe(request, session)))
                .get(
                        "connections/:connection/channels",
                        request -> request.list(
                                List.copyOf(clientIn(request, Role.MONITORING).channels()),
                                session -> describe(request, session)))
                .get("channels/:channel", this::showChannel)
                .get("consumers consumers/:vhost", ConnectionRoutes::listConsumers);
    }

    static FieldTable reference(Client client) {
        FieldTable details = client.transport().details();
        return FieldTable.builder()
                .put("name", client.transport().name())
                .put("peer_host", details.get("peer_host"))
                .put("peer_port", details.get("peer_port"))
                .build();
    }

    static Stream<Client> visible(ApiRequest request) {
        Set<VirtualHost> vhosts = Set.copyOf(
                request.names().containsKey("vhost")
                        ? request.vhosts()
                        : request.broker().virtualHosts());
        boolean monitor = Role.MONITORING.isHeldBy(request.user());
        return request.broker().clients().stream()
                .filter(client -> vhosts.contains(client.vhost())
                        && request.selects("user", client.user().name()))
                .filter(client ->
                        monitor || client.user().name().equals(request.user().name()));
    }

    static Stream<ClientSession> sessions(Stream<Client> clients) {
        return clients.flatMap(client -> client.sessions().stream());
    }

    private static Client clientIn(ApiRequest request, Role overOthers) {
        Client client = ApiRequest.found(request.broker().clients().stream()
                .filter(each -> request.selects("connection", each.transport().name()))
                .findFirst()
                .orElse(null));
        request.requireOwnOr(overOthers, client.user().name());
        return client;
    }

    private static HttpResponse close(ApiRequest request, List<Client> clients) {
        String reason = request.call().head().headers().get("x-reason", "Closed via management plugin");
        clients.forEach(client -> client.disconnect(reason));
        return Routes.done();
    }

    private HttpResponse showChannel(ApiRequest request) {
        ClientSession session = ApiRequest.found(sessions(request.broker().clients().stream()
                        .filter(client -> request.name("channel")
                                .startsWith(client.transport().name())))
                .filter(each -> request.selects("channel", nameOf(each)))
                .findFirst()
                .orElse(null));
        request.requireOwnOr(Role.MONITORING, session.client().user().name());
        return request.show(
                describe(request, session),
                "consumer_details",
                List.copyOf(session.consumers().subscriptions()),
                ConnectionRoutes::describe);
    }

    /** A user with access to a virtual host sees all its consumers, since a queue's details show them too. */
    private static HttpResponse listConsumers(ApiRequest request) {
        Set<VirtualHost> vhosts = Set.copyOf(request.vhosts());
        return request.list(
                sessions(request.broker().clients().stream().filter(client -> vhosts.contains(client.vhost())))
                        .flatMap(session -> session.consumers().subscriptions().stream())
                        .filter(consumer -> !consumer.request().queue().equals(Client.DIRECT_REPLY_TO))
                        .toList(),
                ConnectionRoutes::describe);
    }

    private static FieldTable describe(Client client) {
        FieldTable details = client.transport().details();
        return owned(client)
                .put("name", client.transport().name())
                .put("type", "network")
                .put("state", client.isBlocked() ? "blocked" : "running")
                .put("channels", client.channels().size())
                .put("connected_at", client.connectedAtMillis())
                .put("user_provided_name", details.table("client_properties").text("connection_name"))
                .putAll(details)
                .build();
    }

    private FieldTable describe(ApiRequest request, ClientSession session) {
        SessionConsumers inbox = session.consumers();
        return owned(session.client())
                .put("name", nameOf(session))
                .put("number", session.number())
                .put("state", "running")
                .put("connection_details", reference(session.client()))
                .put("confirm", session.isConfirming())
                .put("transactional", session.isTransactional())
                .put("consumer_count", inbox.subscriptions().size())
                .put("prefetch_count", inbox.prefetch(false))
                .put("global_prefetch_count", inbox.prefetch(true))
                .put("messages_unacknowledged", inbox.unacknowledgedCount())
                .put("messages_unconfirmed", session.unconfirmed())
                .put("message_stats", stats.of(request, session.traffic()))
                .build();
    }

    static FieldTable describe(QueueSubscription consumer) {
        ClientSession session = consumer.session();
        Client client = session.client();
        MessageQueue queue = consumer.queue();
        boolean active = queue.isActive(consumer);
        return FieldTable.builder()
                .put("consumer_tag", consumer.tag())
                .put(
                        "queue",
                        FieldTable.builder()
                                .put("name", queue.name())
                                .put("vhost", client.vhost().name())
                                .build())
                .put(
                        "channel_details",
                        reference(client).toBuilder()
                                .put("name", nameOf(session))
                                .put("number", session.number())
                                .put("connection_name", client.transport().name())
                                .put("user", client.user().name())
                                .put("node", BrokerNode.NODE_NAME)
                                .build())
                .put("ack_required", !consumer.autoAck())
                .put("exclusive", consumer.exclusive())
                // An AMQP 1.0 link is paced by its credit, and has the largest prefetch in place of none.
                .put("prefetch_count", consumer.prefetch() == Integer.MAX_VALUE ? 0 : consumer.prefetch())
                .put("active", active)
                .put("activity_status", active ? activity(consumer) : "waiting")
                .put("arguments", consumer.request().arguments())
                .build();
    }

    /** A classic queue calls a consumer blocked when it has a message that the consumer has no room for. */
    private static String activity(QueueSubscription active) {
        MessageQueue queue = active.queue();
        if (queue.settings().singleActiveConsumer()) {
            return "single_active";
        }
        return queue.type() == QueueType.CLASSIC && queue.counts().ready() > 0 && !active.hasRoom() ? "blocked" : "up";
    }

    private static FieldTable.Builder owned(Client client) {
        return FieldTable.builder()
                .put("vhost", client.vhost().name())
                .put("user", client.user().name())
                .put("node", BrokerNode.NODE_NAME);
    }

    private static String nameOf(ClientSession session) {
        return session.client().transport().name() + " (" + session.number() + ")";
    }
}
