package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.artemis.ArtemisDeaths;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.model.Message;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;

/**
 * Artemis. It confirms a message that it routes nowhere, and creates any queue that a client names, so mqsh looks names
 * up first.
 */
final class ArtemisStompDialect extends StompDialect {
    private static final String SEND_TYPE = "destination-type";
    private static final String SUBSCRIBE_TYPE = "subscription-type";
    private static final String ANYCAST = "ANYCAST";
    private static final String MULTICAST = "MULTICAST";

    private final ArtemisManagementCalls operations;

    ArtemisStompDialect(StompBroker broker, ConnectedFrame connectedFrame) {
        super(broker, connectedFrame);
        this.operations = new ArtemisManagementCalls(broker);
    }

    @Override
    Destination canonical(Destination destination) {
        return ArtemisQueue.canonical(
                destination instanceof Destination.Path && !mayBeApplication(destination)
                        ? new Destination.Queue(destination.name())
                        : destination);
    }

    @Override
    String path(Destination destination) {
        return destination instanceof Destination.Exchange ? super.path(destination) : destination.name();
    }

    @Override
    JmsFrameMapping mapping() {
        return new JmsFrameMapping(broker, "artemis") {
            /** Artemis puts content-length among the first headers for a BytesMessage, and last for any other kind. */
            @Override
            boolean isBytes(Frame frame) {
                int at = List.copyOf(frame.headers().keySet()).indexOf(Frame.CONTENT_LENGTH);
                return at >= 0
                        && (frame.body().length == 0 || at < frame.headers().size() - 1);
            }

            /** For a map or stream message, Artemis may send a few NULs in place of the body. */
            @Override
            boolean mayHaveLostBody(Frame frame) {
                return (frame.body().length == 0 || frame.body()[0] == 0) && !isBytes(frame);
            }

            @Override
            void adapt(Map<String, String> headers, Message message, PublishRequest request, LossGuard losses) {
                super.adapt(headers, message, request, losses);
                // To a JMS client, a name without a prefix is a topic's.
                headers.computeIfPresent(
                        MessageHeaders.REPLY_TO,
                        (name, to) -> to.isEmpty() || to.startsWith("/") || to.contains("://") ? to : "queue://" + to);
                if (headers.containsKey(ArtemisDeaths.DUPLICATE_ID)
                        && losses.refuseIfResent(
                                "the header '" + ArtemisDeaths.DUPLICATE_ID + "'",
                                "it confirms and drops a message whose id it has seen")) {
                    headers.remove(ArtemisDeaths.DUPLICATE_ID);
                }
            }

            @Override
            void restore(Map<String, String> headers, Frame frame) {
                super.restore(headers, frame);
                headers.remove(SEND_TYPE);
            }
        };
    }

    @Override
    StompRoute route(Destination to, PublishRequest request, Runnable flush) {
        StompRoute plain = plainRoute(to);
        ArtemisQueue.requireNoWildcard(addressOf(to));
        if (isTemporary(to)) {
            DestinationFacts.TEMPORARY.require(to, request);
        }
        if (!plain.receipts()) {
            return super.route(to, request, flush);
        }
        if (!(canonical(to) instanceof Destination.Queue)) {
            return plain.with(SEND_TYPE, MULTICAST);
        }
        ArtemisManagement management = management().orElse(null);
        if (management == null) {
            DestinationFacts.unknown(operations.access.obstacle()).require(to, request);
            // Without management the queue's routing type is unknown, and naming the wrong one would drop the message.
            return to instanceof Destination.Path || isQualified(to) ? plain : plain.with(SEND_TYPE, ANYCAST);
        }
        ArtemisQueue queue = find(management, to).orElse(null);
        if (queue == null && to instanceof Destination.Path) {
            DestinationFacts.drops("is no queue, and drops what nobody has subscribed to")
                    .require(to, request);
            return plain;
        }
        if (queue == null) {
            requireAutoCreation(management, to);
            if (request.isDryRun()) {
                return plain.with(SEND_TYPE, ANYCAST);
            }
        }
        return route(management, queue == null ? create(management, to) : queue, to, request);
    }

    private void requireAutoCreation(ArtemisManagement management, Destination to) {
        if (!management.settings(addressOf(to)).json().path("autoCreateQueues").asBoolean(true)) {
            throw new NotFoundException(
                    "no " + to + " on " + broker.name() + ", which does not create queues by itself");
        }
    }

    /**
     * Creates the queue as the broker would for the first message, so that its settings can be checked before sending.
     */
    private ArtemisQueue create(ArtemisManagement management, Destination to) {
        broker.connections.ask(connection -> {
            String id = connection.newId();
            Frame subscribe =
                    Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, to.name(), SUBSCRIBE_TYPE, ANYCAST);
            subscribe.headers().putAll(Map.of("ack", "client-individual", "consumer-window-size", "0"));
            connection.call(subscribe);
            return connection.call(Frame.of(Command.UNSUBSCRIBE, "id", id));
        });
        return find(management, to).orElseThrow(() -> new NotFoundException("no " + to + " on " + broker.name()));
    }

    /**
     * Sends to the plain address if that reaches only this queue, because the broker picks a dead-letter queue by the
     * address.
     */
    private StompRoute route(ArtemisManagement management, ArtemisQueue queue, Destination to, PublishRequest request) {
        queue.requireOpen();
        boolean plain = !queue.is(ArtemisQueue.Trait.MULTICAST)
                && management.queuesOf(queue.address()).stream()
                        .allMatch(other -> other.name().equals(queue.name()) || other.is(ArtemisQueue.Trait.MULTICAST));
        if (DestinationFacts.matters(request)) {
            management.requireKeepsAll(queue, to, request);
        }
        if (!plain && !request.force() && management.settings(queue.address()).sortsDeadByAddress()) {
            throw new RefusedException(
                    "over STOMP, " + to + " can be reached only by its qualified name, and this broker "
                            + "would then drop a message that fails or expires there. Use artemis://");
        }
        StompRoute route =
                new StompRoute(to, plain ? queue.address() : queue.qualifiedName(), true).with(SEND_TYPE, type(queue));
        boolean doubtful = DestinationFacts.matters(request) || (!queue.filter().isEmpty() && !request.force());
        return doubtful && !management.isClustered(queue.address())
                ? route.counted(() -> management.added(queue.name()))
                : route;
    }

    /**
     * If a queue has the topic's name, Artemis would deliver that queue's messages. So this asks for individual
     * acknowledgement, and refuses a known queue.
     */
    @Override
    Frame listening(ReadRequest request) {
        Frame frame = subscribing(path(request.from()), request);
        frame.headers().putAll(Map.of("ack", "client-individual", "consumer-window-size", "-1"));
        if (request.from() instanceof Destination.Topic) {
            frame.headers().put(SUBSCRIBE_TYPE, MULTICAST);
            if (management().flatMap(found -> found.row(request.from().name())).isPresent()) {
                throw noTopic(request);
            }
        }
        return frame;
    }

    @Override
    boolean isFromTopic(Frame frame, ReadRequest request) {
        if (request.from() instanceof Destination.Topic && ANYCAST.equals(frame.header(SEND_TYPE))) {
            throw noTopic(request);
        }
        return MULTICAST.equals(frame.header(SEND_TYPE));
    }

    private static Failure noTopic(ReadRequest request) {
        return new RefusedException("'" + request.from().name()
                + "' is a queue on this broker, and its messages were left there. To take them, leave out topic://");
    }

    @Override
    StompQueue queue(ReadRequest request) {
        Destination from = request.from();
        ArtemisManagement management = management().orElse(null);
        ArtemisQueue queue = management == null ? null : find(management, from).orElse(null);
        if (queue == null && ArtemisQueue.isPattern(addressOf(from))) {
            throw new UsageException("to Artemis, '" + from.name()
                    + "' is a pattern, and reading it as a queue would leave one "
                    + "behind that copies all that matches. Name one queue, or listen to topic://" + from.name());
        }
        boolean multicast = queue != null && queue.is(ArtemisQueue.Trait.MULTICAST);
        if (multicast && request.options().has(DriverOption.SELECTOR)) {
            throw broker.cannot("apply a selector to a multicast queue over STOMP. Use --where, or artemis://");
        }
        boolean renamed = multicast || (queue != null && !queue.name().equals(queue.address()));
        Frame subscribe = subscribing(queue != null && renamed ? queue.qualifiedName() : path(from), request);
        subscribe.headers().put("ack", "client-individual");
        if (queue != null || !(from instanceof Destination.Path)) {
            subscribe.headers().put(SUBSCRIBE_TYPE, queue == null ? ANYCAST : type(queue));
        }
        return new ArtemisStompQueue(this, request, subscribe, management, queue);
    }

    /** Fails where creating the missing queue would change an address that is in use. */
    private Optional<ArtemisQueue> find(ArtemisManagement management, Destination destination) {
        Optional<ArtemisQueue> queue = management.queue(canonical(destination).name());
        if (queue.isPresent()
                && isQualified(destination)
                && !queue.get().address().equals(addressOf(destination))) {
            throw new NotFoundException("no " + destination + " on " + broker.name() + ": that queue's address is '"
                    + queue.get().address() + "'");
        }
        if (queue.isEmpty() && !(destination instanceof Destination.Path)) {
            List<String> others = management.queuesOf(addressOf(destination)).stream()
                    .map(ArtemisQueue::name)
                    .toList();
            if (others.contains(canonical(destination).name())) {
                // Another client has just created it.
                return management.queue(canonical(destination).name());
            }
            if (!others.isEmpty()) {
                throw new NotFoundException(
                        "no " + destination + " on " + broker.name() + ", but an address with the queues " + others
                                + ". Name one of them, or topic://" + addressOf(destination));
            }
        }
        return queue;
    }

    /** Empty if this login may not use the management address. */
    private Optional<ArtemisManagement> management() {
        return operations.access.isAvailable() ? Optional.of(new ArtemisManagement(operations)) : Optional.empty();
    }

    String obstacle() {
        return operations.access.obstacle();
    }

    private static boolean isQualified(Destination destination) {
        return destination.name().contains("::");
    }

    private static String addressOf(Destination destination) {
        return destination.name().split("::", 2)[0];
    }

    private static String type(ArtemisQueue queue) {
        return queue.is(ArtemisQueue.Trait.MULTICAST) ? MULTICAST : ANYCAST;
    }

    @Override
    void requireSelectors(ReadRequest request) {}

    @Override
    boolean selectsAnswers() {
        return true;
    }

    @Override
    String replyAddress(Destination destination) {
        return (destination instanceof Destination.Topic ? "topic://" : "") + path(destination);
    }

    @Override
    Destination replyDestination(String address) {
        // As a path, a temporary queue that has gone is not created again.
        return address.startsWith("/") || address.matches("temp-\\w+://.+")
                ? new Destination.Path(address.replaceFirst("^temp-\\w+://", ""))
                : Destination.parse(address);
    }
}
