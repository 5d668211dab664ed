package mqsh.server.mqtt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.ConsumeRequest;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import mqsh.routing.Router;
import mqsh.routing.RoutingResult;
import org.jspecify.annotations.Nullable;

/** What MQTT calls a session: a queue for each QoS that the client has subscribed with, and their bindings. */
final class SessionQueues {
    private static final List<String> CONSUMER_TAGS = List.of("mqtt-qos0", "mqtt");
    private static final int ACKS_BEFORE_WIDENING = 1000;

    private final ClientSession session;
    private final Client client;
    private final ConnectSettings settings;
    private final boolean version5;
    private final Map<String, FilterSubscription> byKey = new HashMap<>();
    private final boolean[] consuming = new boolean[2];

    /** Finds the filters that match a message. It is created for the first subscription that has options. */
    private @Nullable Router filters;

    private long expirySeconds;
    private long acknowledgements;

    SessionQueues(ClientSession session, ConnectSettings settings, boolean version5) {
        this.session = session;
        this.client = session.client();
        this.settings = settings;
        this.version5 = version5;
        this.expirySeconds = settings.sessionSeconds;
    }

    static int qosOf(String consumerTag) {
        return CONSUMER_TAGS.indexOf(consumerTag);
    }

    /** How long the session outlasts its connection. */
    long expirySeconds() {
        return expirySeconds;
    }

    /** Deletes or resumes the session of an earlier connection, and returns whether a session is present. */
    boolean begin() {
        session.consumers().setPrefetch(settings.prefetch, false);
        for (int qos = 0; qos <= 1; qos++) {
            if (find(qos) != null && settings.cleanStart) {
                client.declarations().deleteQueue(settings.queue(qos), false, false);
            } else if (find(qos) != null) {
                consume(qos);
                restoreSubscriptions(qos);
            }
        }
        setExpiry(expirySeconds);
        return consuming[0] || consuming[1];
    }

    /** A window of ten costs a round trip for every ten messages, so a busy client gets a wider one. */
    void countAcknowledgement() {
        if (++acknowledgements == ACKS_BEFORE_WIDENING && consuming[1] && settings.widePrefetch > settings.prefetch) {
            session.consumers().cancel(CONSUMER_TAGS.get(1));
            session.consumers().setPrefetch(settings.widePrefetch, false);
            session.consumers().consume(request(1));
        }
    }

    void setExpiry(long seconds) {
        expirySeconds = seconds;
        for (MessageQueue queue : lastingQueues()) {
            // With an expiry of 0, end() deletes the queue. The 1 ms makes sure that it also goes after a crash.
            client.vhost().queues().setExpiry(queue, Math.max(1, seconds * 1000));
        }
    }

    void end() {
        if (expirySeconds == 0) {
            lastingQueues().forEach(client.vhost().queues()::remove);
        }
    }

    /** Returns whether the filter is new to the session. */
    boolean subscribe(FilterSubscription subscription) {
        FilterSubscription old = byKey.get(subscription.key());
        if (subscription.equals(old)) {
            return false;
        }
        int qos = subscription.qos();
        if (find(qos) == null) {
            client.declarations().declareQueue(definition(qos));
        }
        consume(qos);
        Binding binding = bindingOf(subscription);
        client.declarations().bind(binding);
        if (old != null && !bindingOf(old).equals(binding)) {
            client.declarations().unbind(bindingOf(old));
        }
        remember(subscription);
        return old == null;
    }

    /** Returns whether there was such a subscription. */
    boolean unsubscribe(String key) {
        FilterSubscription subscription = byKey.get(key);
        if (subscription != null) {
            client.declarations().unbind(bindingOf(subscription));
            byKey.remove(key);
            if (filters != null) {
                filters.unbind(filterOf(key));
            }
        }
        return subscription != null;
    }

    /** The subscriptions at that QoS which the message matches; none while no subscription has had options. */
    List<FilterSubscription> matching(Message message, int qos) {
        if (filters == null) {
            return List.of();
        }
        return filters.route(TopicMessages.EXCHANGE, new Envelope(message, List.of()), false).queues().stream()
                .map(key -> Objects.requireNonNull(byKey.get(key)))
                .filter(subscription -> subscription.qos() == qos)
                .toList();
    }

    /** Removes this session's queues from the route if every matching filter has the No Local option. */
    RoutingResult withoutLocal(Message message, RoutingResult route) {
        if (filters == null) {
            return route;
        }
        List<String> queues = new ArrayList<>(route.queues());
        for (int qos = 0; qos <= 1; qos++) {
            List<FilterSubscription> matched = matching(message, qos);
            if (!matched.isEmpty() && matched.stream().allMatch(FilterSubscription::noLocal)) {
                queues.remove(settings.queue(qos));
            }
        }
        return new RoutingResult(queues, route.delayedAt());
    }

    private void restoreSubscriptions(int qos) {
        for (Binding stored : client.vhost().bindings().toQueue(settings.queue(qos))) {
            if (stored.source().equals(TopicMessages.EXCHANGE)) {
                FilterSubscription subscription = FilterSubscription.of(stored, qos, version5);
                if (!bindingOf(subscription).equals(stored)) {
                    client.declarations().bind(bindingOf(subscription));
                    client.declarations().unbind(stored);
                }
                remember(subscription);
            }
        }
    }

    private void remember(FilterSubscription subscription) {
        byKey.put(subscription.key(), subscription);
        if (filters != null) {
            filters.bind(filterOf(subscription.key()));
        } else if (subscription.hasOptions()) {
            Router made = new Router();
            byKey.keySet().forEach(key -> made.bind(filterOf(key)));
            filters = made;
        }
    }

    private void consume(int qos) {
        if (!consuming[qos]) {
            session.consumers().consume(request(qos));
            consuming[qos] = true;
        }
    }

    private ConsumeRequest request(int qos) {
        return new ConsumeRequest(settings.queue(qos), CONSUMER_TAGS.get(qos), qos == 0, false, FieldTable.EMPTY);
    }

    private QueueDefinition definition(int qos) {
        FieldTable.Builder arguments = FieldTable.builder();
        if (expirySeconds > 0) {
            arguments
                    .put(QueueArgument.EXPIRES.argument(), expirySeconds * 1000)
                    .put(QueueArgument.QUEUE_TYPE.argument(), "classic");
        }
        return new QueueDefinition(settings.queue(qos), true, expirySeconds == 0, false, arguments.build());
    }

    /**
     * The session's queues that outlive the connection. Only those that the client consumes count, since it has the
     * permission for those.
     */
    private List<MessageQueue> lastingQueues() {
        List<MessageQueue> queues = new ArrayList<>();
        for (int qos = 0; qos <= 1; qos++) {
            MessageQueue queue = find(qos);
            if (consuming[qos] && queue != null && !queue.definition().exclusive()) {
                queues.add(queue);
            }
        }
        return queues;
    }

    private @Nullable MessageQueue find(int qos) {
        return client.vhost().queues().find(settings.queue(qos));
    }

    private Binding bindingOf(FilterSubscription subscription) {
        return subscription.binding(settings.queue(subscription.qos()), version5);
    }

    private static Binding filterOf(String key) {
        return Binding.toQueue(TopicMessages.EXCHANGE, key, key);
    }
}
