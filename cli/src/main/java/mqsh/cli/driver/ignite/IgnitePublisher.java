package mqsh.cli.driver.ignite;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.IgniteMessaging;
import org.apache.ignite.cluster.ClusterGroup;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.jspecify.annotations.Nullable;

/** Sends a body as a String, a byte array or an object of the user's class, to each node of a group. */
final class IgnitePublisher implements Publisher {
    private static final Duration USUAL_ORDER_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration STAY = Duration.ofMillis(300);
    private static final Duration STAY_PER_MESSAGE = Duration.ofNanos(100_000);
    private static final int BACKLOG_ALLOWED_FOR = 30_000;

    private final ClientNode node;
    private final PublishRequest request;
    private final Listener listener;
    private final LossGuard losses;
    private final NodeGroup group;
    private final @Nullable Duration orderTimeout;
    private final @Nullable String bodyType;
    private @Nullable IgniteMessaging messaging;
    private long sent;

    IgnitePublisher(ClientNode node, PublishRequest request, Listener listener) {
        this.node = node;
        this.request = request;
        this.listener = listener;
        this.losses = new LossGuard(node.name(), request);
        DriverOptions options = request.options();
        this.group = NodeGroup.parse(options.value(DriverOption.NODES).orElse("all"));
        if (options.has(DriverOption.UNORDERED) && options.has(DriverOption.ORDER_TIMEOUT)) {
            throw new UsageException("--order-timeout is for ordered messages. Leave out it or --unordered");
        }
        this.orderTimeout = options.has(DriverOption.UNORDERED)
                ? null
                : options.value(DriverOption.ORDER_TIMEOUT)
                        .map(Durations::parse)
                        .orElse(USUAL_ORDER_TIMEOUT);
        this.bodyType = options.value(DriverOption.BODY_TYPE)
                .map(type -> type.toLowerCase(Locale.ROOT))
                .orElse(null);
        if (bodyType != null && options.has(DriverOption.PAYLOAD_CLASS)) {
            throw new UsageException("--body-type and --payload-class both say what to send. Give one of them");
        }
        if (bodyType != null && !List.of("text", "bytes").contains(bodyType)) {
            throw new UsageException("on Ignite, --body-type must be text or bytes");
        }
    }

    @Override
    public void publish(Destination to, Message message) {
        try {
            send(IgniteBroker.topic(node, to, request.options()), payload(message));
        } catch (Failure failure) {
            listener.refused(failure);
            return;
        }
        sent++;
        listener.accepted();
    }

    @Override
    public void check(Destination to, Message message) {
        IgniteBroker.topic(node, to, request.options());
        payload(message);
    }

    private void send(Object topic, Object payload) {
        if (messaging == null) {
            messaging = node.call(this::messaging);
        }
        try {
            if (orderTimeout == null) {
                messaging.send(topic, payload);
            } else {
                messaging.sendOrdered(topic, payload, orderTimeout.toMillis());
            }
        } catch (IgniteException | IllegalStateException e) {
            throw new InDoubtException(node.lost(e).getMessage(), e);
        }
    }

    private IgniteMessaging messaging(Ignite ignite) {
        ClusterGroup nodes = group.in(ignite);
        if (nodes.nodes().isEmpty()) {
            throw new NotFoundException(
                    "no node of " + node.name() + " is in the group '" + group.text() + "'. List them: mqsh nodes");
        }
        return ignite.message(nodes);
    }

    private Object payload(Message message) {
        for (Property property : Property.ALL) {
            if (property != Property.DELIVERY_MODE && message.properties().has(property)) {
                losses.refuseUnlessForced("the " + property.label(), "an Ignite message is a payload alone");
            }
        }
        Optional<String> type = request.options().value(DriverOption.PAYLOAD_CLASS);
        if (type.isPresent()) {
            return node.classes().payload(message.body(), type.get());
        }
        String text = "bytes".equals(bodyType) ? null : Utf8.decodeOrNull(message.body());
        if (text == null && "text".equals(bodyType)) {
            throw new UsageException("the body is not UTF-8, so it cannot be a String. Use --body-type bytes");
        }
        return text == null ? message.body() : text;
    }

    /** Waits until everything is written to the sockets. Ignite gives no further confirmation. */
    @Override
    public void flush() {
        if (messaging == null) {
            return;
        }
        TcpCommunicationSpi sockets = (TcpCommunicationSpi)
                messaging.clusterGroup().ignite().configuration().getCommunicationSpi();
        Deadline deadline = Deadline.after(request.confirmTimeout());
        while (sockets.getOutboundMessagesQueueSize() > 0) {
            if (deadline.passed() || !request.cancellation().sleep(Duration.ofMillis(1))) {
                throw new InDoubtException("a node of " + node.name()
                        + " does not take what is sent to it, so some of the messages may not have arrived");
            }
        }
        node.stayFor(STAY.plus(STAY_PER_MESSAGE.multipliedBy(Math.min(sent, BACKLOG_ALLOWED_FOR))));
    }

    @Override
    public void close() {}
}
