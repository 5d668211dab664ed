package mqsh.cli.driver.stomp;

import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.activemq.ActiveMqNames;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.Jolokia;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.Message;
import mqsh.model.Utf8;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;
import mqsh.stomp.Paths;

/** ActiveMQ Classic. */
final class ActiveMqStompDialect extends StompDialect {
    /** The versions before 5.18.6 and 6.1.4. */
    private static final Pattern GARBLES_EMOJI =
            Pattern.compile("(5\\.(\\d|1[0-7])\\.\\d+|5\\.18\\.[0-5]|6\\.0\\.\\d+|6\\.1\\.[0-3])\\b.*");

    private final Jolokia jolokia;
    private final boolean garblesEmoji;
    private volatile boolean warnedOfEmoji;

    ActiveMqStompDialect(StompBroker broker, ConnectedFrame connectedFrame) {
        super(broker, connectedFrame);
        this.garblesEmoji =
                GARBLES_EMOJI.matcher(connectedFrame.productVersion()).matches();
        Target target = broker.endpoint.target();
        this.jolokia = new Jolokia(target.url(), target, broker.endpoint.environment());
    }

    /** ActiveMQ treats a path with an unknown prefix as the name of a queue. */
    @Override
    Destination canonical(Destination destination) {
        return isApplicationPath(destination) && !mayBeApplication(destination)
                ? new Destination.Queue(destination.name())
                : destination;
    }

    /** In a list of topics each name needs the prefix, or ActiveMQ takes it for a queue. */
    @Override
    String path(Destination destination) {
        if (destination instanceof Destination.Topic) {
            return super.path(destination).replace(",", "," + Paths.TOPIC);
        }
        if (!(destination instanceof Destination.Exchange) && !mayBeApplication(destination)) {
            ActiveMqNames.requireOneQueue(destination.name());
        }
        return super.path(destination);
    }

    @Override
    JmsFrameMapping mapping() {
        return new JmsFrameMapping(broker, "activemq") {
            @Override
            boolean isBytes(Frame frame) {
                return frame.header(Frame.CONTENT_LENGTH) != null
                        && !"text".equalsIgnoreCase(frame.header("amq-msg-type"));
            }

            @Override
            void adapt(Map<String, String> headers, Message message, PublishRequest request, LossGuard losses) {
                if (broker.endpoint.webSocket
                        && !broker.endpoint.mayBeApplication()
                        && Utf8.decodeOrNull(message.body()) == null) {
                    throw broker.cannot("take a body that is not UTF-8 over a WebSocket. Use stomp:// or activemq://");
                }
                super.adapt(headers, message, request, losses);
                if (garblesEmoji && !headers.containsKey(Frame.CONTENT_LENGTH) && hasEmoji(message.body())) {
                    requireEmojiAccepted(request);
                }
                headers.computeIfPresent(
                        MessageHeaders.REPLY_TO,
                        (name, address) ->
                                address.isEmpty() ? null : ActiveMqStompDialect.super.path(Destination.parse(address)));
            }
        };
    }

    /** Any character that takes four bytes of UTF-8. */
    private static boolean hasEmoji(byte[] text) {
        for (byte octet : text) {
            if ((octet & 0xF8) == 0xF0) {
                return true;
            }
        }
        return false;
    }

    /** Only the user knows whether JMS clients will read a new message, so that gets a warning, and a resent one a refusal. */
    private void requireEmojiAccepted(PublishRequest request) {
        String fault = "ActiveMQ " + connectedFrame.productVersion()
                + " stores STOMP text with an emoji in a form that JMS consumers cannot decode. Use activemq://, or --body-type bytes";
        if (request.isResend() && !request.force()) {
            throw new UnsupportedException(fault + ". If only STOMP clients read it, add --force");
        }
        if (!warnedOfEmoji) {
            warnedOfEmoji = true;
            request.notices().accept(fault);
        }
    }

    /**
     * A full queue blocks or refuses the sender. But a composite queue confirms messages that it only forwards, and no
     * setting shows that, so the arrivals are counted.
     */
    @Override
    StompRoute route(Destination to, PublishRequest request, Runnable flush) {
        StompRoute route = plainRoute(to);
        if (isTemporary(to) || (to instanceof Destination.Queue && to.name().startsWith("ID:"))) {
            DestinationFacts.TEMPORARY.require(to, request);
        } else if (!route.receipts()) {
            return super.route(to, request, flush);
        }
        JolokiaBeans beans = DestinationFacts.matters(request) && holdsMessages(to) ? beans().orElse(null) : null;
        return beans == null
                ? route
                : route.counted(() ->
                        beans.queue(to.name()).map(ActiveMqQueue::enqueued).orElse(0L));
    }

    @Override
    Optional<String> messageId(StompClientConnection connection, long nth) {
        return Optional.of(connection.connectedFrame().session() + ":-1:1:" + nth);
    }

    @Override
    StompQueue queue(ReadRequest request) {
        return new ActiveMqStompQueue(this, request, subscribing(path(request.from()), request));
    }

    @Override
    void requireSelectors(ReadRequest request) {}

    @Override
    boolean selectsAnswers() {
        return true;
    }

    @Override
    Destination privateReplies() {
        return new Destination.Path(Paths.TEMP_QUEUE + "mqsh-reply-" + UUID.randomUUID());
    }

    /** Empty without Jolokia. */
    Optional<JolokiaBeans> beans() {
        if (!broker.endpoint.mayHaveApi(connectedFrame.host())) {
            return Optional.empty();
        }
        return broker.connections.ask(connection -> {
            try {
                return Optional.of(jolokia.ofConnection(
                        connection.connectedFrame().host().name(),
                        connection.connectedFrame().session()));
            } catch (Failure withoutJolokia) {
                return Optional.empty();
            }
        });
    }
}
