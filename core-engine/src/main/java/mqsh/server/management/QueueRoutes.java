package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.broker.session.Client;
import mqsh.broker.session.QueueSubscription;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.QueueSettings;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.queue.QueueType;
import mqsh.queue.StreamQueue;

/** Listing, declaring, purging and deleting queues. */
record QueueRoutes(MessageStats stats) {
    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get("queues queues/detailed queues/:vhost", this::list)
                .get("queues/:vhost/:queue", this::show)
                .put("queues/:vhost/:queue", QueueRoutes::declare)
                .delete("queues/:vhost/:queue", request -> {
                    String name = queueIn(request).name();
                    request.declare(as -> as.deleteQueue(name, request.flag("if-unused"), request.flag("if-empty")));
                    return Routes.done();
                })
                .delete("queues/:vhost/:queue/contents", request -> {
                    String name = queueIn(request).name();
                    request.declare(as -> as.purgeQueue(name));
                    return Routes.done();
                });
    }

    static MessageQueue queueIn(ApiRequest request) {
        return ApiRequest.found(request.vhost().queues().find(request.name("queue")));
    }

    private HttpResponse list(ApiRequest request) {
        return request.list(
                vhost -> vhost.queues().all().stream(),
                Comparator.comparing(MessageQueue::name),
                queue -> describe(request, queue).build());
    }

    private HttpResponse show(ApiRequest request) {
        MessageQueue queue = queueIn(request);
        return request.show(
                describe(request, new InVhost<>(request.vhost(), queue)).build(),
                "consumer_details",
                subscriptions(queue).toList(),
                ConnectionRoutes::describe);
    }

    private static HttpResponse declare(ApiRequest request) {
        DefinitionFields body = request.body();
        QueueDefinition queue = new QueueDefinition(
                request.name("queue"),
                body.flag("durable", false),
                false,
                body.flag("auto_delete", false),
                body.table("arguments"));
        boolean existed = request.vhost().queues().find(queue.name()) != null;
        request.declare(as -> as.declareQueue(queue));
        return Routes.stored(existed);
    }

    private FieldTable.Builder describe(ApiRequest request, InVhost<MessageQueue> scoped) {
        MessageQueue queue = scoped.value();
        QueueDefinition definition = queue.definition();
        QueueCounts counts = queue.counts();
        Policies policies = scoped.vhost().policies();
        Client owner = scoped.vhost().queues().ownerOf(queue) instanceof Client client ? client : null;
        FieldTable.Builder row = scoped.row(definition.toTable())
                .put(
                        "arguments",
                        definition
                                .arguments()
                                .with(QueueArgument.QUEUE_TYPE.argument(), FieldValue.of(definition.type())))
                .put("exclusive", definition.exclusive())
                .put("type", definition.type())
                .put("node", BrokerNode.NODE_NAME)
                .put("state", "running")
                .put("policy", PolicyRoutes.nameOf(policies.policyFor(definition)))
                .put("operator_policy", PolicyRoutes.nameOf(policies.operatorPolicyFor(definition)))
                .put("effective_policy_definition", policies.effectiveDefinition(definition))
                .put("consumers", counts.consumers())
                .put("exclusive_consumer_tag", tagOf(queue, QueueSubscription::exclusive))
                .put(
                        "single_active_consumer_tag",
                        tagOf(queue, consumer -> queue.settings().singleActiveConsumer() && queue.isActive(consumer)))
                .put("owner_pid_details", owner == null ? null : ConnectionRoutes.reference(owner))
                .putAll(stats.depth(request, queue, List.of(queue)))
                .put("message_bytes", counts.readyBytes() + counts.unacknowledgedBytes())
                .put("message_bytes_ready", counts.readyBytes())
                .put("message_bytes_unacknowledged", counts.unacknowledgedBytes())
                .put("message_stats", stats.of(request, queue));
        if (queue.type() != QueueType.CLASSIC) {
            FieldValue nodes = FieldValue.ofTexts(List.of(BrokerNode.NODE_NAME));
            row.put("leader", BrokerNode.NODE_NAME).put("members", nodes).put("online", nodes);
        }
        if (queue instanceof StreamQueue stream) {
            row.put("segments", stream.segments())
                    .put(
                            "readers",
                            FieldTable.builder()
                                    .put(BrokerNode.NODE_NAME, counts.consumers())
                                    .build());
        }
        if (definition.isQuorum()) {
            long limit = queue.settings().deliveryLimit();
            row.put(
                    "delivery_limit",
                    limit == QueueSettings.UNLIMITED ? FieldValue.of("unlimited") : FieldValue.of(limit));
        }
        return row;
    }

    private static Stream<QueueSubscription> subscriptions(MessageQueue queue) {
        return queue.consumers().stream()
                .filter(QueueSubscription.class::isInstance)
                .map(QueueSubscription.class::cast);
    }

    private static FieldValue tagOf(MessageQueue queue, Predicate<QueueSubscription> which) {
        return subscriptions(queue)
                .filter(which)
                .findFirst()
                .map(found -> FieldValue.of(found.tag()))
                .orElse(FieldValue.None.VOID);
    }
}
