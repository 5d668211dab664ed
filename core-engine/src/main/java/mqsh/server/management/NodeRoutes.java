package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.broker.GlobalParameters;
import mqsh.broker.service.Alarm;
import mqsh.broker.session.Client;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Parameter;
import mqsh.queue.MessageQueue;
import mqsh.routing.ExchangeType;
import mqsh.server.http.Responses;

/** The overview, and the one node of the cluster. */
record NodeRoutes(Map<String, InetSocketAddress> listeners, MessageStats stats) {
    private static final Map<String, String> PROTOCOL_NAMES =
            Map.of("amqps", "amqp/ssl", "stomps", "stomp/ssl", "stomp+ssl", "stomp/ssl", "mqtts", "mqtt/ssl");

    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get("overview", this::overview)
                .get("version", request -> Responses.json(FieldValue.of(BrokerNode.RABBITMQ_VERSION)))
                .get(
                        "cluster-name",
                        request -> request.show(FieldTable.builder()
                                .put("name", request.broker().globalParameters().clusterName())
                                .build()));
        routes.open(Role.ADMINISTRATOR).put("cluster-name", request -> {
            FieldValue name = FieldValue.of(request.body().text("name"));
            request.broker().globalParameters().put(new Parameter("", GlobalParameters.CLUSTER_NAME, name));
            return Routes.done();
        });
        // One node has no leaders to move.
        routes.open(Role.ADMINISTRATOR).post("rebalance/queues", request -> Routes.done());
        routes.open(Role.MONITORING)
                .get("nodes", request -> request.list(List.of(request.broker()), this::describe))
                .get(
                        "nodes/:node",
                        request -> request.selects("node", BrokerNode.NODE_NAME)
                                ? request.show(describe(request.broker()))
                                : Responses.notFound());
    }

    /** RabbitMQ's name for what a listener speaks. */
    static String protocolName(String scheme) {
        return PROTOCOL_NAMES.getOrDefault(scheme, scheme);
    }

    private HttpResponse overview(ApiRequest request) {
        BrokerNode broker = request.broker();
        List<VirtualHost> vhosts = request.watchedVhosts();
        List<MessageQueue> queues =
                vhosts.stream().flatMap(vhost -> vhost.queues().all().stream()).toList();
        List<Client> clients = ConnectionRoutes.visible(request).toList();
        boolean monitor = Role.MONITORING.isHeldBy(request.user());
        Parameter tags = broker.globalParameters().find(GlobalParameterRoutes.CLUSTER_TAGS);
        FieldTable.Builder overview = FieldTable.builder()
                .put("product_name", "mqsh")
                .put("product_version", BrokerNode.RABBITMQ_VERSION)
                .put("rabbitmq_version", BrokerNode.RABBITMQ_VERSION)
                .put("management_version", BrokerNode.RABBITMQ_VERSION)
                .put("erlang_version", "none")
                .put("erlang_full_version", "none (Java " + Runtime.version().feature() + ")")
                .put("cluster_name", broker.globalParameters().clusterName())
                .put(
                        "cluster_tags",
                        tags != null && tags.value() instanceof FieldTable given ? given : FieldTable.EMPTY)
                .put("node_tags", FieldTable.EMPTY)
                .put("default_queue_type", "classic")
                .put("is_op_policy_updating_enabled", true)
                .put("enable_queue_totals", false)
                .put("statistics_db_event_queue", 0)
                .put("rates_mode", "basic")
                .put("disable_stats", false)
                .put("exchange_types", exchangeTypes())
                .put("queue_totals", stats.depth(request, monitor ? broker : request.user(), queues))
                .put(
                        "object_totals",
                        FieldTable.builder()
                                .put("connections", clients.size())
                                .put(
                                        "channels",
                                        clients.stream()
                                                .mapToLong(client ->
                                                        client.channels().size())
                                                .sum())
                                .put(
                                        "consumers",
                                        monitor
                                                ? FieldValue.of(queues.stream()
                                                        .mapToLong(queue ->
                                                                queue.counts().consumers())
                                                        .sum())
                                                : null)
                                .put(
                                        "exchanges",
                                        vhosts.stream()
                                                .mapToLong(vhost ->
                                                        vhost.exchanges().all().size())
                                                .sum())
                                .put("queues", queues.size())
                                .build())
                .put("message_stats", FieldTable.EMPTY);
        if (monitor) {
            overview.put("message_stats", stats.of(request, broker.traffic()))
                    .put("node", BrokerNode.NODE_NAME)
                    .put("listeners", describeListeners())
                    .put("contexts", contexts());
        }
        return request.show(overview.build());
    }

    private FieldValue describeListeners() {
        return new FieldValue.Array(listeners.entrySet().stream()
                .<FieldValue>map(listener -> FieldTable.builder()
                        .put("node", BrokerNode.NODE_NAME)
                        .put("protocol", protocolName(listener.getKey()))
                        .put("ip_address", listener.getValue().getAddress().getHostAddress())
                        .put("port", listener.getValue().getPort())
                        .build())
                .toList());
    }

    /** Where the API is served. RabbitMQ gives these ports as text. */
    private FieldValue contexts() {
        return new FieldValue.Array(listeners.entrySet().stream()
                .filter(listener -> listener.getKey().startsWith("http"))
                .<FieldValue>map(listener -> FieldTable.builder()
                        .put("node", BrokerNode.NODE_NAME)
                        .put("description", "RabbitMQ Management")
                        .put("path", "/")
                        .put("ip", listener.getValue().getAddress().getHostAddress())
                        .put("port", Integer.toString(listener.getValue().getPort()))
                        .put("ssl", listener.getKey().equals("https") ? "true" : null)
                        .build())
                .toList());
    }

    private static FieldValue exchangeTypes() {
        return new FieldValue.Array(Stream.concat(
                        Arrays.stream(ExchangeType.values()).map(ExchangeType::label), Stream.of(ExchangeType.DELAYED))
                .<FieldValue>map(type -> FieldTable.builder()
                        .put("name", type)
                        .put("description", type + " exchange")
                        .put("enabled", true)
                        .build())
                .toList());
    }

    private FieldTable describe(BrokerNode broker) {
        Alarm alarm = broker.alarm();
        return FieldTable.builder()
                .put("name", BrokerNode.NODE_NAME)
                .put("type", "disc")
                .put("rabbitmq_version", BrokerNode.RABBITMQ_VERSION)
                .put("rates_mode", "basic")
                .put("exchange_types", exchangeTypes())
                .put("contexts", contexts())
                .put("running", true)
                .put("being_drained", false)
                .put("partitions", new FieldValue.Array(List.of()))
                .put("os_pid", Long.toString(ProcessHandle.current().pid()))
                .put("processors", Runtime.getRuntime().availableProcessors())
                .put("uptime", ManagementFactory.getRuntimeMXBean().getUptime())
                .put("mem_used", broker.memoryBytes())
                .put("mem_limit", broker.limits().memoryBytes())
                .put("mem_alarm", alarm.isForMemory())
                .put("disk_free_alarm", alarm.reason() != null && !alarm.isForMemory())
                .build();
    }
}
